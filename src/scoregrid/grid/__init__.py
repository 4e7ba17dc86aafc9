"""From log rates to the chance of each score, and the markets read from those chances."""

from scoregrid.grid.forecast import Forecast, live_uncertain_probabilities, score_grid
from scoregrid.grid.low_scores import corrected_cells, low_score_factors, valid_rho
from scoregrid.grid.markets import Score, ScoreGrid, Settlement, fair_odds
from scoregrid.grid.poisson import poisson_cells, poisson_probability
from scoregrid.grid.quadrature import QuadratureNodes, quadrature_nodes

__all__ = [
    "Forecast",
    "QuadratureNodes",
    "Score",
    "ScoreGrid",
    "Settlement",
    "corrected_cells",
    "fair_odds",
    "live_uncertain_probabilities",
    "low_score_factors",
    "poisson_cells",
    "poisson_probability",
    "quadrature_nodes",
    "score_grid",
    "valid_rho",
]
