"""Columns of text: what every kind of source is turned into before it is understood."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from scoregrid.base.arrays import Bools
from scoregrid.base.errors import InputError
from scoregrid.matches.names import quoted


@dataclass(frozen=True)
class Sheet:
    """The cells of a source, by the role of their column."""

    columns: dict[str, Sequence[str]]
    headers: dict[str, str]
    """The source's own header for each role."""
    numbers: Sequence[int]
    """Each row's number in the source."""
    unit: str = "line"
    day_first: bool = False
    notes: Sequence[str] = ()
    """Warnings, to be issued once the source has been read."""

    def place(self, row: int) -> str:
        """Where a row stands in the source."""
        return f"{self.unit} {self.numbers[row]}"

    def cell(self, role: str, row: int) -> str:
        """Where a cell stands, and what it holds."""
        header, value = quoted(self.headers[role]), quoted(self.columns[role][row])
        return f"{self.place(row)}, column {header}: {value}"

    def refusal(self, role: str, value: str, reason: str) -> InputError:
        """The refusal of the first cell of a column that holds `value`."""
        return InputError(f"{self.cell(role, self.columns[role].index(value))} {reason}")

    def only(self, rows: Sequence[int], *roles: str) -> "Sheet":
        """Some rows of these columns, or of all."""
        columns: dict[str, Sequence[str]] = {
            role: list(map(self.columns[role].__getitem__, rows)) for role in roles or self.columns
        }
        return replace(self, columns=columns, numbers=[self.numbers[row] for row in rows])

    def any_of(self, test: Callable[[str], bool], *roles: str) -> Bools:
        """The rows in which a cell passes a test, among those of these columns that exist."""
        found = np.zeros(len(self.numbers), bool)
        for role in roles:
            if role in self.columns:
                found |= self.parsed(role, test, bool)
        return found

    def parsed(self, role: str, parse: Callable[[str], Any], kind: DTypeLike) -> NDArray[Any]:
        """A column through `parse`, which sees each distinct cell once and may raise ValueError."""
        cells = self.columns[role]
        values = dict.fromkeys(cells)
        for cell in values:
            try:
                values[cell] = parse(cell)
            except ValueError as error:
                raise self.refusal(role, cell, str(error)) from None
        return np.fromiter(map(values.__getitem__, cells), kind, len(cells))


def wanted_columns(headers: Sequence[str], roles: dict[str, int]) -> dict[str, int]:
    """The columns to keep. Without a score, unknown ones too, as they may be hiding it."""
    if "home_goals" in roles or "score" in roles:
        return roles
    known = set(roles.values())
    return roles | {f"?{i}": i for i in range(min(len(headers), 50)) if i not in known}
