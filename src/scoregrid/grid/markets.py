"""The score grid, and every market that can be read from it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from scoregrid.base.arrays import Floats, Ints, Values, checked, whole_number
from scoregrid.base.errors import InputError
from scoregrid.base.limits import MAX_GRID_GOALS

Side: TypeAlias = Literal["home", "away"]
POINTS_FOR_WIN = 3
POINTS_FOR_DRAW = 1


class Score(NamedTuple):
    """A score and its chance."""

    home_goals: Values
    away_goals: Values
    probability: Values


@dataclass(frozen=True)
class Settlement:
    """The chance of each way that a bet on a line can end. The five sum to one.

    A quarter line splits the stake between the two lines beside it, so half of it can be won or
    lost while the other half is returned.
    """

    win: Values
    half_win: Values
    push: Values
    half_lose: Values
    lose: Values

    @property
    def stake_won(self) -> Values:
        """The expected share of the stake that wins."""
        return self.win + self.half_win / 2

    @property
    def stake_lost(self) -> Values:
        """The expected share of the stake that loses."""
        return self.lose + self.half_lose / 2

    @property
    def stake_returned(self) -> Values:
        """The expected share of the stake that is handed back."""
        return self.push + (self.half_win + self.half_lose) / 2

    @property
    def fair_odds(self) -> Values:
        """Decimal odds at which the bet breaks even; 1 if it can only be returned."""
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            return 1 + np.where(self.stake_lost > 0, np.divide(self.stake_lost, self.stake_won), 0)


def fair_odds(probability: Values) -> Values:
    """Decimal odds with no margin, 1/p. What cannot happen has infinite odds."""
    # A sum of cells can round to just above one.
    probability = checked("probability", probability, 0, 1 + 1e-9)
    with np.errstate(divide="ignore", over="ignore"):
        return np.maximum(np.divide(1.0, probability), 1)


@dataclass(frozen=True, eq=False)
class ScoreGrid:
    """The chance of every score. Each market has one value for each fixture.

    Attributes:
        cells: Chances indexed `[..., home_goals, away_goals]`, summing to one for each fixture.
        dropped: The probability that fell beyond the edge before the cells were normalised.
    """

    cells: Floats
    dropped: Values = 0.0

    def __post_init__(self) -> None:
        cells = checked("cells", self.cells, 0, 1 + 1e-9)
        if np.ndim(cells) < 2 or cells.shape[-1] != cells.shape[-2]:
            raise InputError(f"cells must end in two equal axes, not shape {np.shape(cells)}")
        checked("the sum of cells", cells.sum(axis=(-2, -1)), 1 - 1e-6, 1 + 1e-6)
        object.__setattr__(self, "cells", cells)

    @property
    def max_goals(self) -> int:
        """The most goals that either side can score on this grid."""
        return int(self.cells.shape[-1]) - 1

    def __getitem__(self, index: Any) -> "ScoreGrid":
        dropped = np.broadcast_to(self.dropped, self.cells.shape[:-2])[index]
        return ScoreGrid(self.cells[index], dropped)

    def home_win(self) -> Values:
        """The home side scores more."""
        return self.win("home")

    def draw(self) -> Values:
        """The scores are equal."""
        return self._chance(self._lead("home") == 0)

    def away_win(self) -> Values:
        """The away side scores more."""
        return self.win("away")

    def win(self, side: Side) -> Values:
        """`side` scores more."""
        return self._chance(self._lead(side) > 0)

    def outcomes(self) -> Floats:
        """Home win, draw and away win along the last axis."""
        return np.stack([self.home_win(), self.draw(), self.away_win()], axis=-1)

    def exact_score(self, home_goals: int, away_goals: int) -> Values:
        """One score; zero beyond the edge of the grid."""
        home, away = self._goals("home")
        return self._chance(
            (home == whole_number("home_goals", home_goals, 0, MAX_GRID_GOALS))
            & (away == whole_number("away_goals", away_goals, 0, MAX_GRID_GOALS))
        )

    def likeliest_scores(self, count: int = 5) -> list[Score]:
        """The `count` likeliest scores, likeliest first."""
        size = self.max_goals + 1
        flat = self.cells.reshape(*self.cells.shape[:-2], size * size)
        order = np.argsort(-flat, kind="stable")[..., : whole_number("count", count, 1, size**2)]
        columns = (*np.divmod(order, size), np.take_along_axis(flat, order, -1))
        ranked = (part.tolist() if flat.ndim == 1 else np.moveaxis(part, -1, 0) for part in columns)
        return [Score(*score) for score in zip(*ranked, strict=True)]

    def goal_distribution(self, side: Side) -> Floats:
        """The chance that `side` scores 0, 1, 2, ... goals, along the last axis."""
        return self._distribution(self._goals(side)[0])

    def total_distribution(self) -> Floats:
        """The chance of 0, 1, 2, ... goals in all, along the last axis."""
        return self._distribution(np.add(*self._goals("home")))

    def margin_distribution(self) -> dict[int, Values]:
        """The chance of each margin, home goals minus away goals."""
        chances = np.moveaxis(self._distribution(self._lead("home") + self.max_goals), -1, 0)
        return dict(enumerate(chances, start=-self.max_goals))

    def over(self, line: float) -> Settlement:
        """A bet on more goals in all than a whole, half or quarter `line`."""
        return self._settle(np.add(*self._goals("home")) - _checked_line(line, lowest=0))

    def under(self, line: float) -> Settlement:
        """A bet on fewer goals in all than `line`."""
        return self._settle(_checked_line(line, lowest=0) - np.add(*self._goals("home")))

    def asian_handicap(self, side: Side, line: float) -> Settlement:
        """A bet on `side` with a whole, half or quarter `line` added to its score."""
        return self._settle(self._lead(side) + _checked_line(line, lowest=-2 * MAX_GRID_GOALS))

    def draw_no_bet(self, side: Side) -> Settlement:
        """A bet on `side` that is returned after a draw."""
        return self.asian_handicap(side, 0)

    def both_teams_to_score(self) -> Values:
        """Each side scores at least once."""
        return self._chance(np.minimum(*self._goals("home")) > 0)

    def double_chance(
        self, pair: Literal["home_or_draw", "home_or_away", "away_or_draw"]
    ) -> Values:
        """Either of two outcomes."""
        lead = self._lead("home")
        pairs = {"home_or_draw": lead >= 0, "home_or_away": lead != 0, "away_or_draw": lead <= 0}
        if pair not in pairs:
            raise InputError(f"pair must be one of {', '.join(pairs)}, not {pair!r}")
        return self._chance(pairs[pair])

    def clean_sheet(self, side: Side) -> Values:
        """`side` concedes nothing."""
        return self._chance(self._goals(side)[1] == 0)

    def win_to_nil(self, side: Side) -> Values:
        """`side` wins and concedes nothing."""
        scored, conceded = self._goals(side)
        return self._chance((scored > 0) & (conceded == 0))

    def expected_points(self, side: Side) -> Values:
        """League points for `side`, at three for a win and one for a draw."""
        return POINTS_FOR_WIN * self.win(side) + POINTS_FOR_DRAW * self.draw()

    def _goals(self, side: Side) -> tuple[Ints, Ints]:
        """Goals scored and conceded by `side` in each cell."""
        if side not in ("home", "away"):
            raise InputError(f"side must be 'home' or 'away', not {side!r}")
        goals = np.arange(self.max_goals + 1)
        home, away = np.meshgrid(goals, goals, indexing="ij")
        return (home, away) if side == "home" else (away, home)

    def _lead(self, side: Side) -> Ints:
        scored, conceded = self._goals(side)
        return scored - conceded

    def _chance(self, region: Any) -> Values:
        return np.tensordot(self.cells, region.astype(float), axes=2)[()]

    def _distribution(self, values: Ints) -> Floats:
        order = np.argsort(values, axis=None, kind="stable")
        starts = np.searchsorted(values.ravel()[order], np.arange(values.max() + 1))
        cells = self.cells.reshape(*self.cells.shape[:-2], values.size)
        return np.add.reduceat(cells[..., order], starts, axis=-1)

    def _settle(self, advantage: Any) -> Settlement:
        quarters = np.clip(4 * advantage, -2, 2)
        return Settlement(*(self._chance(quarters == step) for step in (2, 1, 0, -1, -2)))


def _checked_line(line: float, lowest: float) -> float:
    line = checked("line", line, lowest, 2 * MAX_GRID_GOALS)
    if np.ndim(line) or line % 0.25:
        raise InputError(f"line must be one multiple of 0.25, such as 2, 2.25 or 2.5, not {line}")
    return float(line)
