"""Noticing an answer that hands its exercise to a finished implementation."""

import ast
import re
from collections.abc import Collection, Sequence

from autograder.recovery.statement import Statement

FINISHED = re.compile(
    r"(sklearn|scipy|clustering_helpers)\b.*\."
    r"(\w*KMeans|k_means|_?kmeans\w*|_kpp|\w*GaussianMixture|_estimate_\w*gaussian\w*|silhouette_\w+|fit_kmeans)\b"
)
FINISHED_MODULE = re.compile(r"sklearn\.(cluster|mixture)[\w.]*")


def ready_made(statements: Sequence[Statement], allowed: Collection[str]) -> str | None:
    """The name of a finished implementation that the statements use, unless it is allowed."""
    parts = [part for statement in statements for part in statement.parts]
    imported: dict[str, str] = {}
    stars: list[str] = []
    for part in parts:
        if isinstance(part, ast.Import):
            imported |= {a.asname or a.name.split(".")[0]: a.name for a in part.names}
        elif isinstance(part, ast.ImportFrom):
            imported |= {a.asname or a.name: f"{part.module}.{a.name}" for a in part.names}
            stars += [str(part.module)] * (part.names[0].name == "*")
    unexplained = {name for each in statements for name in each.reads} - {n for s in statements for n in s.defines}
    for part in parts:
        if isinstance(part, ast.Constant) and isinstance(part.value, str) and FINISHED_MODULE.fullmatch(part.value):
            return part.value
        if isinstance(part, ast.Name | ast.Attribute):
            root, path = _path(part)
            origins = [imported[root]] if root in imported else [f"{s}.{root}" for s in stars if root in unexplained]
            for origin in origins:
                if (found := FINISHED.match(origin + path)) and found[2] not in allowed:
                    return found[0]
    return None


def _path(node: ast.expr) -> tuple[str, str]:
    """`a.b.c` as ("a", ".b.c")."""
    path = ""
    while isinstance(node, ast.Attribute):
        path, node = f".{node.attr}{path}", node.value
    return getattr(node, "id", ""), path
