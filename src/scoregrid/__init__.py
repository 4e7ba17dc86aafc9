"""Football forecasts with their uncertainty."""

from scoregrid.base.errors import DataWarning, InputError
from scoregrid.grid import (
    Forecast,
    ScoreGrid,
    Settlement,
    corrected_cells,
    fair_odds,
    live_uncertain_probabilities,
    low_score_factors,
    poisson_cells,
    poisson_probability,
    quadrature_nodes,
    score_grid,
    valid_rho,
)
from scoregrid.policies import Stakes, apply_derby, apply_motivation, home_advantage_share
from scoregrid.rates import LogRates
from scoregrid.rules import Rules
