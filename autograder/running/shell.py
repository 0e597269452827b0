"""The IPython shell that runs a notebook's cells. It shows nothing and starts no program."""

import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from autograder.running.imitations import IMITATIONS, MAGIC

SHELL_SYNTAX = re.compile(r"[|&;<>$`*?]")
MAGIC_SIGNS = re.compile(r"[%?]|!(?!=)|^\s*[!,;/]")  # a line without any is not a magic, a shell line or a help call


class QuickTransformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        """Splitting a cell into tokens takes longer than running it."""
        return super().do_token_transforms(lines) if any(map(MAGIC_SIGNS.search, lines)) else lines


class SilentDisplayHook(DisplayHook):
    def compute_format_data(self, result: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}


class Shell(InteractiveShell):
    def run(self, source: str) -> Any:
        """Run a cell. Returns the value of its last line, and raises its error."""
        result = self.run_cell(source, store_history=True)
        result.raise_error()
        return result.result

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **options)

    def system(self, cmd: str) -> None:
        _output_of(self.var_expand(cmd, depth=1))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList | str:
        output = _output_of(self.var_expand(cmd, depth=depth + 1))
        return SList(output.splitlines()) if split else output

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Formatting one takes longer than most notebooks do."""

    showsyntaxerror = showtraceback


Shell.__name__ = "ZMQInteractiveShell"  # the usual way for code to tell that it is in a notebook


def _output_of(command: str) -> str:
    """Do a plain `echo`, `pwd` or `mkdir`. Any other shell line, such as `!pip install numpy`, is passed over."""
    with suppress(OSError, ValueError):  # a failing shell line raises nothing
        match [] if SHELL_SYNTAX.search(command) else shlex.split(command):
            case ["echo", *words]:
                return " ".join(words)
            case ["pwd"]:
                return str(Path.cwd())
            case ["mkdir", *words]:
                for folder in (word for word in words if not word.startswith("-")):
                    Path(folder).mkdir(parents=True, exist_ok=True)
    return ""


def new_shell() -> Shell:
    """From now on, `__main__` is the notebook."""
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}), displayhook_class=SilentDisplayHook)
    shell.input_transformer_manager = QuickTransformer()
    timeit = shell.find_line_magic("timeit")

    def timeit_once(line: str = "", cell: str | None = None) -> Any:
        return timeit(f"-n1 -r1 {line}", cell)

    shell.register_magic_function(timeit_once, "line_cell", "timeit")
    shell.register_magic_function(lambda line, cell: shell.run(cell), "cell", "time")  # IPython's own hides the source
    shell.register_magic_function(lambda name: IMITATIONS[name].start(shell), "line", MAGIC)
    return shell
