"""The process in which one notebook runs. It takes a cell at a time and replies with how it ended."""

import ast
import builtins
import json
import os
import sys
import traceback
from types import ModuleType
from typing import IO, Any
from unittest.mock import MagicMock

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from svmlesson.course import checks

_TEST_FILE = "<test>"


class Shell(InteractiveShell):
    """IPython, which runs the cells of a Jupyter kernel too, with nothing to show its output on."""

    def _do_nothing(self, *arguments: Any, **options: Any) -> None:
        pass

    enable_gui = ask_exit = showtraceback = showsyntaxerror = _do_nothing

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"


class ForgivingImports(ast.NodeTransformer):
    """A package that the grader lacks costs only the code that uses it, and not the rest of the cell."""

    def visit_Module(self, module: ast.Module) -> ast.Module:
        for k, line in enumerate(module.body):
            if isinstance(line, ast.Import | ast.ImportFrom) and getattr(line, "module", "") != "__future__":
                handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [ast.Pass()])
                module.body[k] = ast.copy_location(ast.Try([line], [handler], [], []), line)
        return module


def _stand_in_for_colab() -> None:
    """Its calls only move files or show things, so here they can do nothing."""
    colab = MagicMock()
    sys.modules.setdefault("google", ModuleType("google")).colab = colab  # type: ignore[attr-defined]
    sys.modules["google.colab"] = colab


def start_shell() -> InteractiveShell:
    """Make the shell, with no history database, since its thread would not survive a fork."""
    return Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))


def serve(shell: InteractiveShell, requests: IO[bytes], replies: IO[bytes]) -> None:
    """Run cells until `requests` ends. What they print goes nowhere, and `input()` meets an empty file."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.path.insert(0, os.getcwd())
    np.random.seed(0)  # the same notebook gets the same marks
    originals = [(vars(module), dict(vars(module))) for module in (builtins, np, checks)]
    given: dict[str, Any] = {}
    for line in requests:
        request = json.loads(line)
        if request["role"] in ("given", "test"):
            for names, original in originals:
                names.update(original)
        if request["role"] == "test":
            error = run_test(shell.transform_cell(request["source"]), shell.user_ns | given)
        else:
            shell.ast_transformers = [] if request["role"] == "given" else [ForgivingImports()]
            if "google.colab" in request["source"]:
                _stand_in_for_colab()
            result = shell.run_cell(request["source"])
            error = result.error_before_exec or result.error_in_exec
            given |= {name: shell.user_ns[name] for name in request["keep"] if name in shell.user_ns}
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        ending, message = describe(error)
        reply = {"token": request["token"], "ending": ending, "message": message[:1000]}
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()


def run_test(source: str, variables: dict[str, Any]) -> BaseException | None:
    """A test sees the student's variables, but the given ones as they were given, and leaves none behind."""
    try:
        exec(compile(source, _TEST_FILE, "exec"), variables)
    except BaseException as error:
        return error
    return None


def describe(error: BaseException | None) -> tuple[str, str]:
    """How a cell ended, in a word, and what to tell the student."""
    if error is None:
        return "passed", ""
    if isinstance(error, NotImplementedError):
        return "blank", ""
    if isinstance(error, MemoryError):
        return "memory", ""
    if isinstance(error, EOFError):
        return "error", "Your code waits for input(), and nobody is there to type."
    frames = traceback.extract_tb(error.__traceback__)
    in_test = bool(frames) and frames[-1].filename == _TEST_FILE
    if isinstance(error, checks.Hint) or (isinstance(error, AssertionError) and in_test):
        return "hint", str(error) or "A test failed."
    message = traceback.format_exception_only(error)[-1].strip()
    if lines := [frame.line for frame in frames if frame.filename.startswith("<ipython") and frame.line]:
        message += f", at `{lines[-1]}`"
    elif isinstance(error, SyntaxError) and error.text:
        message += f", at `{error.text.strip()}`"
    return "undefined" if isinstance(error, NameError) else "error", message


if __name__ == "__main__":
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        serve(start_shell(), requests, replies)
