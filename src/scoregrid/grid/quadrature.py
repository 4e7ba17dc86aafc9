"""Gauss-Hermite nodes over two correlated log rates."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from scoregrid.base.arrays import Floats, Values, whole_number
from scoregrid.base.limits import MAX_NODES
from scoregrid.rates import LogRates

USUAL_NODES = 7


@dataclass(frozen=True, eq=False)
class QuadratureNodes:
    """The pairs of log rates that stand in for the whole Gaussian.

    Attributes:
        home: Home log rates, indexed `[..., home_node, away_node]`.
        away: Away log rates, indexed likewise.
        weights: The weight of each pair. They sum to one.
    """

    home: Floats
    away: Floats
    weights: Floats


@cache
def standard_nodes(nodes: int) -> tuple[Floats, Floats]:
    """Points and weights that average over a standard normal."""
    points, weights = np.polynomial.hermite_e.hermegauss(nodes)
    return points, weights / weights.sum()


def spreads(rates: LogRates) -> tuple[Values, Values, Values]:
    """The Cholesky factor: the home spread, the away spread that follows it, and the rest."""
    home = rates.home_variance**0.5
    # Where the home variance is zero so is the covariance, and the quotient should be too.
    shared = rates.covariance / (home + 1e-300)
    return home, shared, abs(rates.away_variance - shared * shared) ** 0.5


def quadrature_nodes(rates: LogRates, nodes: int = USUAL_NODES) -> QuadratureNodes:
    """The `nodes` × `nodes` pairs of log rates over which a forecast is averaged."""
    points, weights = standard_nodes(whole_number("nodes", nodes, 1, MAX_NODES))
    home, away, home_spread, shared, own = (
        np.expand_dims(part, (-2, -1)) for part in (rates.home, rates.away, *spreads(rates))
    )
    first, second = np.meshgrid(points, points, indexing="ij")
    return QuadratureNodes(
        home + home_spread * first, away + shared * first + own * second, np.outer(weights, weights)
    )
