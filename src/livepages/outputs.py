"""What a fence leaves behind: text, a chart, a table, a data file or HTML."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from livepages.errors import PageError
from livepages.records import Record, of_data, of_text, of_value
from livepages.syntax import Fence
from livepages.theme import Theme


class Output(msgspec.Struct, frozen=True):
    """The result of one fence. `files` are published with the page, `figures` go in the ledger."""

    printed: str = ""
    html: str = ""
    table: list[list[Record]] = []
    inches: tuple[float, float] = (0.0, 0.0)
    files: dict[str, str] = {}
    figures: dict[str, Record] = {}


def chart(fence: Fence, figure: Any, theme: Theme) -> Output:
    """A Matplotlib figure."""
    if not hasattr(figure, "savefig"):
        raise TypeError("a chart fence must end with an expression that gives a Matplotlib figure")
    from livepages import charts

    light, dark = charts.draw(figure, theme)
    width, height = figure.get_size_inches()
    return Output(
        inches=(float(width), float(height)),
        files={f"{fence.name}-light.svg": light, f"{fence.name}-dark.svg": dark},
        figures={f"chart {fence.name}: {k}": v for k, v in charts.plotted(figure).items()},
    )


def table(fence: Fence, result: Any) -> Output:
    """Rows given as dicts, whose keys are the headings."""
    rows = list(result) if isinstance(result, Iterable) else []
    if not rows or not all(isinstance(r, Mapping) and r.keys() == rows[0].keys() for r in rows):
        raise TypeError("a table fence must end with a list of dicts that share their keys")
    headings = list(rows[0])
    formats = [spec if spec != "-" else "" for spec in fence.options.get("formats", "-").split()]
    formats += (formats[-1:] or [""]) * len(headings)
    cells = [
        [_cell(row[h], spec) for h, spec in zip(headings, formats, strict=False)] for row in rows
    ]
    figures = {
        f"table {fence.name}: row {number:02}, {heading}": cell
        for number, row in enumerate(cells, 1)
        for heading, cell in zip(headings, row, strict=True)
    }
    return Output(table=[[of_value(heading) for heading in headings], *cells], figures=figures)


def asset(fence: Fence, result: Any) -> Output:
    """Lists, dicts and arrays, published as JSON. The ledger sees them before rounding."""
    decimals = int(fence.options.get("decimals", 12))
    text = json.dumps(result, default=lambda array: np.asarray(array).tolist(), allow_nan=False)
    content = json.loads(text)
    # No decimals gives whole numbers, and adding zero takes the sign from −0.0.
    rounded = json.loads(text, parse_float=lambda item: round(float(item), decimals or None) + 0)
    figures = {}
    for key, part in content.items() if isinstance(content, dict) else [("all", content)]:
        found: list[float] = []
        layout = _layout(part, found)
        figures[f"asset {fence.name}: {key}"] = of_data(found, layout)
    return Output(files={fence.name: json.dumps(rounded, separators=(",", ":"))}, figures=figures)


def html(fence: Fence, result: Any) -> Output:
    """Markup that the page's code wrote, and escaped, itself."""
    if not isinstance(result, str):
        raise TypeError("an html fence must end with an expression that gives a string")
    return Output(html=result, figures={f"html {fence.name}": of_text(result)})


def console(fence: Fence, folder: Path) -> Output:
    """Run each `$ command` in a shell, and keep what a terminal would show."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    # Progress reports depend on the machine's speed, and would disturb the ledger.
    switches = "NO_COLOR", "NO_PROGRESS", "PYTHONUNBUFFERED", "PYTHONUTF8"
    settings = {"COLUMNS": "80"} | dict.fromkeys(switches, "1")
    transcript, figures = [], dict[str, Record]()
    for match in re.finditer(r"(?:.*\\\n)*.+", fence.code):
        line, command = fence.line + fence.code.count("\n", 0, match.start()), match[0]
        if not command.startswith("$ "):
            raise PageError(line, "write only '$ command' lines; the build adds their output")
        done = subprocess.run(
            command[2:],
            shell=True,
            cwd=folder,
            env=os.environ | settings | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        printed = done.stdout.replace(str(folder), ".").rstrip()
        if bool(done.returncode) != (fence.options.get("fails") == "true"):
            raise PageError(line, f"{command} exited with status {done.returncode}\n{printed}")
        transcript += [command, printed] if printed else [command]
        if printed:
            add_figure(figures, " ".join(command.replace("\\\n", " ").split()), of_text(printed))
    return Output(printed="\n".join(transcript), figures=figures)


def add_figure(figures: dict[str, Record], key: str, record: Record) -> None:
    """Add a record, numbering its key if the same code or command came before."""
    name, repeat = key, 1
    while name in figures:
        repeat += 1
        name = f"{key} ({repeat})"
    figures[name] = record


def _cell(value: object, spec: str) -> Record:
    if value is None:
        return Record("")
    return of_value(value, "" if isinstance(value, str) else spec)


def _layout(content: object, found: list[float]) -> object:
    """The content with its numbers moved into `found`."""
    if isinstance(content, dict):
        return {key: _layout(item, found) for key, item in content.items()}
    if isinstance(content, list):
        return [_layout(item, found) for item in content]
    if isinstance(content, int | float):
        found.append(content)
        return 0
    return content
