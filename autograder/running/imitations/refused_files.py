"""Going on past a line such as `np.save("/tmp/run", x)`, whose value is unused and whose file confinement refuses."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

SIGNS = re.compile(r"^(PermissionError: .*: '|AccessDenied: )", re.MULTILINE)  # the second is psutil's word for it


def imitate(shell: Any) -> None:
    shell.user_ns[_unless_refused.__name__] = _unless_refused
    shell.ast_transformers.append(_Guarding())


@contextmanager
def _unless_refused() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not any(isinstance(each, PermissionError) and each.filename for each in (error, error.__context__)):
            raise


class _Guarding(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        if not node.col_offset or not isinstance(node.value, ast.Call):  # a cell's last line gives its value
            return node
        guard = ast.Call(ast.Name(_unless_refused.__name__, ast.Load()), [], [])
        return ast.copy_location(ast.With([ast.withitem(guard)], [node]), node)
