"""Runs one page's code, in its own namespace and working folder, and answers its questions."""

import ast
import contextlib
import io
import shutil
import tempfile
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from livepages import outputs
from livepages.errors import PageError
from livepages.outputs import Output
from livepages.prose import Live
from livepages.records import Record, of_text, of_value
from livepages.syntax import Fence
from livepages.theme import Theme


class Results(msgspec.Struct):
    """An output for each fence, and an answer for each value and claim by its key."""

    outputs: list[Output] = []
    answers: dict[str, Record] = {}


class Session:
    """The state of one page. `source_folder` holds the files that its fences need."""

    def __init__(
        self, source_folder: Path, theme: Theme, variables: Mapping[str, object] | None = None
    ) -> None:
        self._source_folder = source_folder
        self._theme = theme
        self._names: dict[str, Any] = {"__name__": "__main__", **(variables or {})}
        self._rebound: set[str] = set()
        self._temporary = tempfile.TemporaryDirectory(prefix="livepages-")
        self._folder = Path(self._temporary.name).resolve()

    def close(self) -> None:
        """Remove the working folder."""
        self._temporary.cleanup()

    def run(self, fences: Sequence[Fence]) -> list[Output]:
        """Run the fences in order."""
        with contextlib.ExitStack() as stack:
            if any(fence.kind == "chart" for fence in fences):
                import matplotlib as mpl

                style: Any = self._theme.chart_style
                stack.enter_context(mpl.rc_context(style))
            return [self._run(fence) for fence in fences]

    def answer(self, questions: Sequence[Live]) -> dict[str, Record]:
        """Evaluate values and claims, which see the names as the last fence left them."""
        answers = {}
        for live in questions:
            if live.key not in answers:
                with self._running(live.line, f"<<{live.key}>>: "):
                    answers[live.key] = self._answer(live)
        return answers

    def _answer(self, live: Live) -> Record:
        names = [node for node in ast.walk(ast.parse(live.source)) if isinstance(node, ast.Name)]
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        if ambiguous := ({name.id for name in names} - local) & self._rebound:
            raise PageError(
                live.line, f"{min(ambiguous)} is set by more than one fence; give each its own name"
            )
        value = eval(live.source, dict(self._names))
        if live.kind == "value":
            return of_value(value, live.spec)
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"a claim must be True or False, not {type(value).__name__}")
        if not value:
            raise PageError(live.line, f"false claim: {live.source}")
        return Record()

    def _run(self, fence: Fence) -> Output:
        before = dict(self._names)
        with self._running(fence.line) as printed:
            for name in fence.needs:
                shutil.copy(self._source_folder / name, self._folder)
            output = self._produce(fence)
        self._rebound |= {
            name for name, old in before.items() if self._names.get(name, old) is not old
        }
        text = printed.getvalue().replace(str(self._folder), ".").rstrip()
        if not text or fence.kind == "hide":
            return output
        key = f"output of {fence.name or fence.code.splitlines()[-1].strip()}"
        figures = output.figures | {key: of_text(text)}
        return msgspec.structs.replace(output, printed=text, figures=figures)

    def _produce(self, fence: Fence) -> Output:
        if fence.kind == "file":
            (self._folder / fence.name).write_text(fence.code + "\n", "utf-8")
            return Output()
        if fence.kind == "console":
            return outputs.console(fence, self._folder)
        result = self._execute(fence)
        match fence.kind:
            case "chart":
                return outputs.chart(fence, result, self._theme)
            case "table":
                return outputs.table(fence, result)
            case "asset":
                return outputs.asset(fence, result)
            case "html":
                return outputs.html(fence, result)
        if hasattr(result, "savefig"):
            raise TypeError("a figure needs a chart fence, or in a notebook a '#| alt: ...' line")
        if fence.kind == "show" and result is not None:
            print(repr(result))
        return Output()

    def _execute(self, fence: Fence) -> Any:
        """Run the code, and return its last expression as a notebook would."""
        filename = _filename(fence.line)
        body = ast.parse(fence.code, filename).body
        last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
        statements = ast.Module(body[:-1] if last else body, [])
        exec(compile(statements, filename, "exec"), self._names)
        return eval(compile(ast.Expression(last), filename, "eval"), self._names) if last else None

    @contextlib.contextmanager
    def _running(self, line: int, context: str = "") -> Iterator[io.StringIO]:
        """Capture what the code prints, and turn its failure into an error with a line."""
        printed = io.StringIO()
        with (
            contextlib.chdir(self._folder),
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
            warnings.catch_warnings(),
        ):
            # The usual format would put this machine's paths on the page.
            warnings.showwarning = lambda message, *_: print(f"Warning: {message}")
            try:
                yield printed
            except PageError:
                raise
            except (Exception, SystemExit) as error:
                raise _located(error, line, context) from error


def _filename(line: int) -> str:
    return f"<fence at line {line}>"


def _located(error: BaseException, line: int, context: str) -> PageError:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame.lineno or 1 for frame in frames if frame.filename == _filename(line)]
    reason = f"{context}{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == _filename(line):
        own, reason = [error.lineno or 1], f"SyntaxError: {error.msg}"
    elif own and not frames[-1].filename.startswith("<"):
        reason += f" (raised at {frames[-1].filename}:{frames[-1].lineno})"
    return PageError(line + own[-1] - 1 if own else line, reason)
