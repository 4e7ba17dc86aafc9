"""What is believed about the clubs on one date: one joint Gaussian."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from scoregrid.base.arrays import Floats, Values
from scoregrid.rates import LogRates, add_ratings

INTERCEPT = 0
HOME_ADVANTAGE = 1
FIRST_CLUB = 2

DAYS_PER_YEAR = 365.25
# Ratings twenty years old say next to nothing, and a longer wait is taken to add no more.
_LONGEST_DRIFT_DAYS = 7305


def years_of_drift(days: Values) -> Values:
    """How long ratings drift in a number of days. They do not drift backwards."""
    if type(days) is int and 0 <= days <= _LONGEST_DRIFT_DAYS:
        return days / DAYS_PER_YEAR
    return np.clip(days, 0, _LONGEST_DRIFT_DAYS) / DAYS_PER_YEAR


@dataclass(frozen=True, eq=False)
class Drift:
    """The covariance that a year adds to the ratings, as a random walk.

    Attributes:
        club: Of one club's attack and defence, 2 × 2. Clubs drift independently.
        shared: The variances of the intercept and of home advantage.
    """

    club: Floats
    shared: Floats

    @cached_property
    def per_match(self) -> tuple[float, float, float]:
        """What a year adds to either log rate's variance, their covariance and home advantage's."""
        intercept, home_advantage = self.shared.tolist()
        (attack, both), (_, defence) = self.club.tolist()
        return intercept + attack + defence, intercept - 2 * both, home_advantage


NO_DRIFT = Drift(np.zeros((2, 2)), np.zeros(2))


@dataclass(frozen=True, eq=False)
class Ratings:
    """A joint Gaussian over the intercept, home advantage, then each club's attack and defence.

    Attributes:
        clubs: The clubs, in the order of their ratings.
        mean: The means, 2 + 2 × clubs of them.
        covariance: Their covariance matrix.
    """

    clubs: tuple[str, ...]
    mean: Floats
    covariance: Floats

    @property
    def intercept(self) -> float:
        """The log rate of an average side against another at a neutral venue."""
        return float(self.mean[INTERCEPT])

    @property
    def home_advantage(self) -> float:
        """What playing at home adds to the home log rate."""
        return float(self.mean[HOME_ADVANTAGE])

    @property
    def attack(self) -> Floats:
        """What each club adds to its own log rate."""
        return self.mean[FIRST_CLUB::2]

    @property
    def defence(self) -> Floats:
        """What each club takes from its opponent's log rate."""
        return self.mean[FIRST_CLUB + 1 :: 2]

    @property
    def attack_sd(self) -> Floats:
        """The standard deviation of each attack."""
        return np.sqrt(self.covariance.diagonal()[FIRST_CLUB::2])

    @property
    def defence_sd(self) -> Floats:
        """The standard deviation of each defence."""
        return np.sqrt(self.covariance.diagonal()[FIRST_CLUB + 1 :: 2])

    @property
    def overall_sd(self) -> Floats:
        """The standard deviation of each club's attack plus defence."""
        both = self.covariance.diagonal(1)[FIRST_CLUB::2]
        return np.sqrt(self.attack_sd**2 + self.defence_sd**2 + 2 * both)

    def records(self) -> list[dict[str, Any]]:
        """One dict for each club, best first. `overall` is attack plus defence."""
        columns = {
            "overall": self.attack + self.defence,
            "overall_sd": self.overall_sd,
            "attack": self.attack,
            "attack_sd": self.attack_sd,
            "defence": self.defence,
            "defence_sd": self.defence_sd,
        }
        return [
            {"team": self.clubs[club], **{key: float(part[club]) for key, part in columns.items()}}
            for club in np.argsort(-columns["overall"], kind="stable")
        ]

    def of(self, clubs: Sequence[int] | Any) -> "Ratings":
        """The ratings of some clubs, given by their indices."""
        pairs = FIRST_CLUB + 2 * np.asarray(clubs)[:, None] + np.arange(2)
        kept = np.concatenate([[INTERCEPT, HOME_ADVANTAGE], pairs.ravel()])
        names = tuple(self.clubs[club] for club in clubs)
        return Ratings(names, self.mean[kept], self.covariance[np.ix_(kept, kept)])

    def drifted(self, drift: Drift, years: float) -> "Ratings":
        """The same ratings after some time with no evidence."""
        added = np.kron(np.eye(len(self.clubs) + 1), drift.club)
        added[:FIRST_CLUB, :FIRST_CLUB] = np.diag(drift.shared)
        return Ratings(self.clubs, self.mean, self.covariance + years * added)

    def log_rates(self, home: Values, away: Values, home_share: Values = 1.0) -> LogRates:
        """The log rates of fixtures between clubs, given by their indices or arrays of them.

        `home_share` scales home advantage, and with it that term's variance and covariances.
        """
        return LogRates(*self.log_rate_parts(home, away, home_share, NO_DRIFT, 0.0))

    def log_rate_parts(
        self, home: Values, away: Values, home_share: Values, drift: Drift, years: Values
    ) -> tuple[Values, Values, Values, Values, Values]:
        """The fields of `log_rates`, for fixtures played after some years of drift."""
        mean, both, with_advantage = self._lookups[type(home) is int]
        size = len(mean)
        home_attack, away_attack = FIRST_CLUB + 2 * home, FIRST_CLUB + 2 * away
        home_defence, away_defence = home_attack + 1, away_attack + 1
        with_home_attack, with_away_attack = home_attack * size, away_attack * size
        with_home_defence, with_away_defence = with_home_attack + size, with_away_attack + size
        variance_drift, covariance_drift, advantage_drift = drift.per_match

        advantage_variance = with_advantage[HOME_ADVANTAGE] + years * advantage_drift
        advantage_with_home = with_advantage[home_attack] - with_advantage[away_defence]
        home_variance = (
            both[with_home_attack + home_attack]
            + both[with_away_defence + away_defence]
            - 2 * both[with_home_attack + away_defence]
            + home_share * (2 * advantage_with_home + home_share * advantage_variance)
        )
        away_variance = (
            both[with_away_attack + away_attack]
            + both[with_home_defence + home_defence]
            - 2 * both[with_away_attack + home_defence]
        )
        covariance = (
            both[with_home_attack + away_attack]
            + both[with_away_defence + home_defence]
            - both[with_home_attack + home_defence]
            - both[with_away_defence + away_attack]
            + home_share * (with_advantage[away_attack] - with_advantage[home_defence])
        )
        home_rate, away_rate = add_ratings(
            0.0,
            home_share * mean[HOME_ADVANTAGE],
            mean[home_attack],
            mean[home_defence],
            mean[away_attack],
            mean[away_defence],
        )
        return (
            home_rate,
            away_rate,
            home_variance + years * variance_drift,
            away_variance + years * variance_drift,
            covariance + years * covariance_drift,
        )

    @cached_property
    def _lookups(self) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """Flat tables with the intercept folded into each attack: for arrays, then for one."""
        mean, covariance = self.mean.copy(), self.covariance.copy()
        mean[FIRST_CLUB::2] += mean[INTERCEPT]
        covariance[FIRST_CLUB::2] += covariance[INTERCEPT]
        covariance[:, FIRST_CLUB::2] += covariance[:, INTERCEPT, None]
        tables = mean, covariance.ravel(), covariance[HOME_ADVANTAGE]
        # Indexing a memoryview gives plain floats, whose arithmetic is much quicker than NumPy's.
        return tables, tuple(table.data for table in tables)

    def __getstate__(self) -> dict[str, Any]:
        # A memoryview cannot be copied or sent to another process.
        return {name: value for name, value in vars(self).items() if name != "_lookups"}
