"""One fixture with all that its forecast is made from, and that forecast split into parts."""

import datetime as dt
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scoregrid.base.arrays import Floats
from scoregrid.grid import Forecast, live_uncertain_probabilities
from scoregrid.policies import Stakes, apply_derby, apply_motivation, home_advantage_share, is_derby
from scoregrid.policies.relocation import distance_from_home
from scoregrid.rates import LogRates
from scoregrid.ratings import Ratings
from scoregrid.ratings.belief import FIRST_CLUB
from scoregrid.rules import Rules
from scoregrid.scores import OUTCOMES

BASELINE = "even_sides"
CAUSES = (
    "home_advantage",
    "home_attack",
    "away_attack",
    "uncertainty",
    "relocation",
    "derby",
    "motivation",
)


@dataclass(frozen=True, eq=False)
class Breakdown:
    """A forecast as a sum of parts.

    Attributes:
        parts: What each adds to the chances of a home win, a draw and an away win. The first,
            `even_sides`, is two average sides at a neutral venue. Then come `home_advantage`,
            `home_attack` (against the away defence), `away_attack`, `uncertainty`, `relocation`,
            `derby` and `motivation`.
    """

    parts: dict[str, Floats]

    @property
    def total(self) -> Floats:
        """The sum of the parts, which is the forecast."""
        return np.sum(list(self.parts.values()), axis=0)

    def records(self) -> list[dict[str, Any]]:
        """One dict for each part."""
        return [
            {"part": name, **dict(zip(OUTCOMES, part.tolist(), strict=True))}
            for name, part in self.parts.items()
        ]


@dataclass(frozen=True, eq=False)
class Matchup:
    """One fixture, from its ratings through each policy to its forecast.

    Attributes:
        ratings: Of the home club and then the away club, on the day.
        rho: The low-score parameter.
        rules: The policies.
        date: The day of the match, which a relocation needs.
        neutral: Whether the venue is neutral.
        home_stakes: What the home side has to play for.
        away_stakes: What the away side has to play for.
    """

    ratings: Ratings
    rho: float
    rules: Rules = field(default_factory=Rules)
    date: dt.date | None = None
    neutral: bool = False
    home_stakes: Stakes = field(default_factory=Stakes)
    away_stakes: Stakes = field(default_factory=Stakes)

    @property
    def home(self) -> str:
        """The home club."""
        return self.ratings.clubs[0]

    @property
    def away(self) -> str:
        """The away club."""
        return self.ratings.clubs[1]

    @property
    def distance_km(self) -> float:
        """How far the host plays from its own ground."""
        return float(distance_from_home(self.rules.relocation, self.home, self.date))

    @property
    def home_share(self) -> float:
        """The share of home advantage that the host keeps."""
        return float(
            home_advantage_share(self.rules.relocation, self.home, self.date, self.neutral)
        )

    @property
    def is_derby(self) -> bool:
        """Whether the rules list the two clubs as rivals."""
        return bool(is_derby(self.rules.derby, self.home, self.away))

    @property
    def rated(self) -> LogRates:
        """The log rates from the ratings and the venue, before derby and motivation."""
        return self.ratings.log_rates(0, 1, self.home_share)

    @property
    def rates(self) -> LogRates:
        """The log rates after every policy."""
        return self._rates_from(set(CAUSES))

    def forecast(self) -> Forecast:
        """The chances of the three outcomes."""
        return live_uncertain_probabilities(self.rates, self.rho)

    def breakdown(self) -> Breakdown:
        """Split the forecast by Shapley values: each cause's effect, averaged over every order."""
        count = len(CAUSES)
        present = (np.arange(2**count)[:, None] >> np.arange(count)) & 1 == 1
        mixes = [self._rates_from(set(np.compress(row, CAUSES).tolist())).parts for row in present]
        chances = live_uncertain_probabilities(LogRates(*np.transpose(mixes)), self.rho).outcomes
        parts = {BASELINE: chances[0]}
        for bit, cause in enumerate(CAUSES):
            without = np.flatnonzero(~present[:, bit])
            weights = [1 / (count * math.comb(count - 1, n)) for n in present[without].sum(axis=1)]
            gains = chances[without + 2**bit] - chances[without]
            # Rounding differs along a batch, and must not give an idle cause a tiny share.
            gains[[mixes[at] == mixes[at + 2**bit] for at in without]] = 0
            parts[cause] = weights @ gains
        return Breakdown(parts)

    def _rates_from(self, causes: set[str]) -> LogRates:
        """The log rates if only these causes were at work."""
        share = self.home_share if "relocation" in causes else 1.0 - self.neutral
        mean = self.ratings.mean.copy()
        # Each attack goes with the defence that it meets.
        mean[FIRST_CLUB:] *= [
            f"{side}_attack" in causes for side in ("home", "away", "away", "home")
        ]
        ratings = Ratings(self.ratings.clubs, mean, self.ratings.covariance)
        rates = ratings.log_rates(0, 1, share if "home_advantage" in causes else 0.0)
        if "derby" in causes:
            rates = apply_derby(rates, self.rules.derby, self.home, self.away)
        if "motivation" in causes:
            rates = apply_motivation(
                rates, self.rules.motivation, self.home_stakes, self.away_stakes
            )
        return rates if "uncertainty" in causes else rates.fixed()
