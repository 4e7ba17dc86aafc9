"""What is believed about the clubs on one date: one joint Gaussian."""

from dataclasses import dataclass

from scoregrid.base.arrays import Floats

INTERCEPT = 0
HOME_ADVANTAGE = 1
FIRST_CLUB = 2


@dataclass(frozen=True, eq=False)
class Drift:
    """The covariance that a year adds to the ratings, as a random walk.

    Attributes:
        club: Of one club's attack and defence, 2 × 2. Clubs drift independently.
        shared: The variances of the intercept and of home advantage.
    """

    club: Floats
    shared: Floats


@dataclass(frozen=True, eq=False)
class Ratings:
    """A joint Gaussian over the intercept, home advantage, then each club's attack and defence."""

    clubs: tuple[str, ...]
    mean: Floats
    covariance: Floats
