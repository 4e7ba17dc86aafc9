"""The rules of a competition, as values. Their fields are the keys of `rules.toml`."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

import msgspec

TieBreak: TypeAlias = Literal[
    "goal_difference",
    "goals_for",
    "away_goals",
    "wins",
    "head_to_head_points",
    "head_to_head_goal_difference",
    "head_to_head_goals_for",
    "head_to_head_away_goals",
]


class _Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Zone(_Section, frozen=True):
    """Named places in the table, `first` to `last`. Negative places count from the bottom."""

    name: str
    first: int
    last: int
    division: str | None = None


class Deduction(_Section, frozen=True):
    """Points taken from a club on a date. A negative number gives points back."""

    club: str
    points: int
    date: dt.date


class TableRules(_Section, frozen=True):
    """How a league table is ordered and read. What is left out follows the division code."""

    tie_break: Literal["goal_difference", "head_to_head"] | Sequence[TieBreak] | None = None
    zones: Sequence[Zone] = ()
    deductions: Sequence[Deduction] = ()


class Rules(_Section, frozen=True):
    """Everything about a competition that its results do not say."""

    aliases: Mapping[str, Sequence[str]] = {}
    table: TableRules = TableRules()
