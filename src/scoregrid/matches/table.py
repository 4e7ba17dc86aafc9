"""Results and fixtures, held as columns."""

from dataclasses import dataclass

from scoregrid.base.arrays import Bools, Dates, Floats, Ints

UNPLAYED = -1
NO_SEASON = -1


@dataclass(frozen=True, eq=False)
class Matches:
    """Results and fixtures, one row each, in an order that does not depend on the files' order.

    Columns of two hold the home side's value, then the away side's. A missing statistic is NaN.
    """

    clubs: tuple[str, ...]
    divisions: tuple[str, ...]
    date: Dates
    sides: Ints
    """Indices into `clubs`."""
    goals: Ints
    """`UNPLAYED` for a fixture."""
    neutral: Bools
    division: Ints
    """Indices into `divisions`."""
    season: Ints
    """Rises from one season of a division to the next; `NO_SEASON` where there are none."""
    playoff: Bools
    shots: Floats
    shots_on_target: Floats
    xg: Floats
    odds: Floats
    """Decimal odds of a home win, a draw and an away win: closing odds where there are any."""
    total_odds: Floats
    """Decimal odds of over and of under 2.5 goals."""

    def __len__(self) -> int:
        return len(self.date)

    @property
    def played(self) -> Bools:
        """Which rows are results."""
        return self.goals[:, 0] != UNPLAYED
