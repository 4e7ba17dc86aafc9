"""`LogRates`, the one value that passes from ratings through policies to the score grid."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from scoregrid.base.arrays import Values, checked, common_shape
from scoregrid.base.errors import InputError
from scoregrid.base.limits import MAX_RATE, MAX_VARIANCE

LOWEST_LOG_RATE = -50.0
HIGHEST_LOG_RATE = math.log(MAX_RATE)
_RATE_RANGE = (LOWEST_LOG_RATE, HIGHEST_LOG_RATE, f" (a log rate; at most {MAX_RATE:g} goals)")
_RANGES: dict[str, tuple[float, float, str]] = {
    "home": _RATE_RANGE,
    "away": _RATE_RANGE,
    "home_variance": (0.0, MAX_VARIANCE, ""),
    "away_variance": (0.0, MAX_VARIANCE, ""),
    "covariance": (-MAX_VARIANCE, MAX_VARIANCE, ""),
}
# Perfect correlation must pass however its product was rounded.
_ROUNDING_SLACK = 1 + 1e-9


@dataclass(frozen=True, slots=True)
class LogRates:
    """A Gaussian belief about the logarithms of two scoring rates.

    Each field is a float, or an array with one entry a fixture; arrays broadcast together.

    Attributes:
        home: Mean of the home side's log rate, μH.
        away: Mean of the away side's log rate, μA.
        home_variance: Variance of the home log rate. Zero means that the rate is known.
        away_variance: Variance of the away log rate.
        covariance: Covariance of the two log rates.
    """

    home: Values
    away: Values
    home_variance: Values = 0.0
    away_variance: Values = 0.0
    covariance: Values = 0.0

    def __post_init__(self) -> None:
        home, away, home_variance, away_variance, covariance = self.parts
        # One valid fixture is the common case, and NumPy's overhead would double its cost.
        if not (
            type(home) is type(away) is type(covariance) is float
            and type(home_variance) is type(away_variance) is float
            and LOWEST_LOG_RATE <= home <= HIGHEST_LOG_RATE
            and LOWEST_LOG_RATE <= away <= HIGHEST_LOG_RATE
            and 0 <= home_variance <= MAX_VARIANCE
            and 0 <= away_variance <= MAX_VARIANCE
            and abs(covariance) <= math.sqrt(home_variance * away_variance)
        ):
            self._check_and_broadcast()

    def _check_and_broadcast(self) -> None:
        values = {name: checked(name, getattr(self, name), *span) for name, span in _RANGES.items()}
        shape = common_shape(**values)
        for name, value in values.items():
            object.__setattr__(self, name, np.broadcast_to(value, shape) if shape else float(value))
        bound = np.sqrt(self.home_variance) * np.sqrt(self.away_variance)
        impossible = np.flatnonzero(np.abs(self.covariance) > bound * _ROUNDING_SLACK)
        if impossible.size:
            limit, given = np.ravel(bound)[impossible[0]], np.ravel(self.covariance)[impossible[0]]
            raise InputError(
                f"covariance must be between {-limit:.6g} and {limit:.6g}, "
                f"the product of the two standard deviations, not {given:.6g}"
            )

    @classmethod
    def from_ratings(
        cls,
        *,
        intercept: Values,
        home_attack: Values,
        home_defence: Values,
        away_attack: Values,
        away_defence: Values,
        home_advantage: Values = 0.0,
        home_variance: Values = 0.0,
        away_variance: Values = 0.0,
        covariance: Values = 0.0,
    ) -> Self:
        """Add up given ratings: μH = α + aH − dA + h and μA = α + aA − dH."""
        given = {
            "intercept": intercept,
            "home_advantage": home_advantage,
            "home_attack": home_attack,
            "home_defence": home_defence,
            "away_attack": away_attack,
            "away_defence": away_defence,
        }
        ratings = {
            name: checked(name, value, LOWEST_LOG_RATE, -LOWEST_LOG_RATE)
            for name, value in given.items()
        }
        common_shape(**ratings)
        return cls(*add_ratings(**ratings), home_variance, away_variance, covariance)

    @property
    def parts(self) -> tuple[Values, Values, Values, Values, Values]:
        """The five fields, in order."""
        return self.home, self.away, self.home_variance, self.away_variance, self.covariance

    @property
    def shape(self) -> tuple[int, ...]:
        """Empty for one fixture."""
        return np.shape(self.home)

    @property
    def home_rate(self) -> Values:
        """The home rate at its mean log rate, exp(μH)."""
        return math.e**self.home

    @property
    def away_rate(self) -> Values:
        """The away rate at its mean log rate, exp(μA)."""
        return math.e**self.away

    @property
    def expected_home_goals(self) -> Values:
        """The home rate averaged over its uncertainty."""
        return mean_rate(self.home, self.home_variance)

    @property
    def expected_away_goals(self) -> Values:
        """The away rate averaged over its uncertainty."""
        return mean_rate(self.away, self.away_variance)

    def fixed(self) -> Self:
        """The same means, with no uncertainty."""
        return type(self)(self.home, self.away)

    def swapped(self) -> Self:
        """The same match seen from the other side."""
        return type(self)(
            self.away, self.home, self.away_variance, self.home_variance, self.covariance
        )

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(np.asarray(part)[index] for part in self.parts))


def add_ratings(
    intercept: Values,
    home_advantage: Values,
    home_attack: Values,
    home_defence: Values,
    away_attack: Values,
    away_defence: Values,
) -> tuple[Values, Values]:
    """The home and away log rates. The sum is linear, so it also maps rows of a covariance."""
    return (
        intercept + home_attack - away_defence + home_advantage,
        intercept + away_attack - home_defence,
    )


def mean_rate(log_rate: Values, variance: Values) -> Values:
    """The average of a rate whose logarithm is Gaussian: exp(μ + v/2)."""
    return math.e ** (log_rate + variance / 2)
