"""The invented match that the site, its notebook and the example all follow."""

import math
from dataclasses import dataclass, field

from scoregrid.policies import apply_derby, apply_motivation, home_advantage_share
from scoregrid.rates import LogRates
from scoregrid.rules import Rules


@dataclass(frozen=True)
class WorkedMatch:
    """Amber at home to Blue. Ratings, variances and the covariance are on the log scale."""

    home: str = "Amber"
    away: str = "Blue"
    baseline_rate: float = 1.25
    home_attack: float = 0.20
    home_defence: float = 0.05
    away_attack: float = 0.05
    away_defence: float = 0.10
    home_advantage: float = 0.15
    rho: float = -0.08
    home_variance: float = 0.04
    away_variance: float = 0.0225
    covariance: float = 0.01
    date: str = "2025-01-01"
    rules: Rules = field(default_factory=Rules)

    @property
    def intercept(self) -> float:
        """α, the logarithm of the baseline rate."""
        return math.log(self.baseline_rate)

    def log_rates(self) -> LogRates:
        """The ratings added up, and passed through the relocation, derby and motivation rules."""
        share = home_advantage_share(self.rules.relocation, self.home, self.date)
        rates = LogRates.from_ratings(
            intercept=self.intercept,
            home_attack=self.home_attack,
            home_defence=self.home_defence,
            away_attack=self.away_attack,
            away_defence=self.away_defence,
            home_advantage=share * self.home_advantage,
            home_variance=self.home_variance,
            away_variance=self.away_variance,
            covariance=self.covariance,
        )
        rates = apply_derby(rates, self.rules.derby, self.home, self.away)
        return apply_motivation(rates, self.rules.motivation)
