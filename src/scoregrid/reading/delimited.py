"""CSV and its relatives, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import TextIO

from scoregrid.base.errors import InputError
from scoregrid.base.limits import MAX_MATCHES
from scoregrid.matches.arranging import check_count
from scoregrid.matches.duplicates import first_few
from scoregrid.matches.names import quoted
from scoregrid.reading.headers import (
    REQUIRED,
    find_roles,
    is_football_data,
    is_statistic,
    missing_columns,
)
from scoregrid.reading.sheet import Sheet, wanted_columns

_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 100
_MAX_LINE_LENGTH = 100_000
_MAX_REMARKS = 10_000
# A spreadsheet may save every one of its empty rows.
_MAX_LINES = 1_100_000


def read_delimited(text: TextIO) -> Sheet:
    """The table in a text, from its header row on."""
    lines = _lines(text)
    opening = list(islice(lines, _MAX_TITLE_LINES))
    skipped, separator = _find_header(opening)
    reader = csv.reader(chain(opening[skipped:], lines), delimiter=separator, skipinitialspace=True)
    numbers: list[int] = []
    remarks: list[str] = []
    line = skipped
    try:
        sections = [section := _Section(next(reader))]
        line = skipped + reader.line_num
        for row in reader:
            first, line = line + 1, skipped + reader.line_num
            if len(row) != section.width:
                row = section.fitted(row, first)
            date, home, away = section.essentials(row)
            if not (date[-1:].isdigit() and date[0] != "#" and home and away):
                filled = [cell for cell in row if cell.strip()]
                if not filled or filled[0].startswith("#") and filled[0] is row[0]:
                    continue
                if not (home.strip() or away.strip()) and _is_remark(date, filled):
                    remarks.append(f"line {first} ({quoted(filled[0])})")
                    check_count(len(remarks), _MAX_REMARKS, "lines that hold no match")
                    continue
                if not re.search(r"\d", date) and set(REQUIRED) <= set(find_roles(row)):
                    # Files joined end to end each bring their own header.
                    if row != section.headers:
                        sections.append(section := _Section(row))
                        check_count(len(sections), _MAX_REMARKS, "header rows")
                    continue
            if line != first and any(separator in cell and "\n" in cell for cell in row):
                _check_quotes(row, section, first)
            section.rows.append(section.pick(row))
            numbers.append(first)
            if len(numbers) > MAX_MATCHES:
                check_count(len(numbers), MAX_MATCHES, "matches")
    except csv.Error as error:
        raise InputError(f"line {line + 1}: {error}; is a quotation mark left open?") from None
    notes = [f"skipped what is not a match: {first_few(remarks)}"] if remarks else []
    if overflowing := [f"line {number}" for part in sections for number in part.overflowing]:
        notes.append(
            "more cells than headers, so shots, xG and odds are left out: " + first_few(overflowing)
        )
    headers = {role: part.headers[i] for part in sections for role, i in part.roles.items()}
    day_first = is_football_data(sections[0].headers)
    return Sheet(_joined(sections, list(headers)), headers, numbers, "line", day_first, notes)


class _Section:
    """The rows under one header row."""

    def __init__(self, headers: list[str]) -> None:
        self.headers = headers
        self.width = len(headers)
        roles = find_roles(headers)
        if not set(REQUIRED) <= set(roles):
            raise missing_columns(headers)
        self.roles = wanted_columns(headers, roles)
        self.essentials = itemgetter(*(roles[role] for role in REQUIRED))
        self.pick = itemgetter(*self.roles.values())
        self.rows: list[tuple[str, ...]] = []
        self.overflowing: list[int] = []
        self.statistics = [i for role, i in roles.items() if is_statistic(role)]

    def fitted(self, row: list[str], line: int) -> list[str]:
        """A ragged row, made as wide as the header."""
        if self.statistics and "".join(row[self.width :]).strip():
            # An unquoted decimal comma shifts every number after it.
            if set(REQUIRED) <= set(find_roles(row)):
                return row
            self.overflowing.append(line)
            for position in self.statistics:
                row[position] = ""
        return row + [""] * (self.width - len(row))


def _joined(sections: Sequence[_Section], roles: Sequence[str]) -> dict[str, Sequence[str]]:
    columns: dict[str, list[str]] = {role: [] for role in roles}
    for section in sections:
        cells = dict(zip(section.roles, zip(*section.rows, strict=True), strict=False))
        for role, column in columns.items():
            column += cells.get(role) or [""] * len(section.rows)
    return dict(columns)


def _is_remark(date: str, filled: Sequence[str]) -> bool:
    """Whether a row without clubs is a heading, a footnote or a total, not a damaged match."""
    return len(filled) == 1 or not re.search(r"\d", date)


def _check_quotes(row: Sequence[str], section: _Section, line: int) -> None:
    """Refuse a cell that has swallowed the rows after it."""
    for cell in row:
        for swallowed in cell.splitlines()[1:]:
            if max(map(swallowed.count, _SEPARATORS)) >= min(section.width - 1, 4):
                raise InputError(f"line {line}: a quotation mark is opened and not closed")


def _lines(text: TextIO) -> Iterator[str]:
    for number in range(1, _MAX_LINES + 1):
        line = text.readline(_MAX_LINE_LENGTH)
        if not line:
            return
        if len(line) == _MAX_LINE_LENGTH:
            raise InputError(f"line {number}: longer than the limit of {len(line):,} characters")
        yield line
    raise InputError(f"more than the limit of {MAX_MATCHES:,} matches, or {_MAX_LINES:,} lines")


def _find_header(lines: Sequence[str]) -> tuple[int, str]:
    """The first line that names the date and both clubs, and the separator under which it does."""
    nearest: tuple[int, list[str]] = (-1, [])
    for index, line in enumerate(lines):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            if line.strip() and (separator in line or separator == ","):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))[:1000]
                roles = find_roles(cells)
                if set(REQUIRED) <= set(roles):
                    return index, separator
                if len(roles) > nearest[0]:
                    nearest = len(roles), cells
    raise missing_columns(nearest[1])
