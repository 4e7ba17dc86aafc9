"""The average of the grids at all quadrature nodes, found without building any of them.

Given a home node the two sides score independently, so the averaged grid is a sum of one outer
product for each home node. An away rate is a product uᵢ·vⱼ, so its Poisson terms factorise too.
The low-score correction only moves one amount among four cells.

Fixtures lie along the last axis, which a single fixture does not have.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from scoregrid.base.arrays import Floats, Values
from scoregrid.base.limits import MAX_VARIANCE
from scoregrid.grid.low_scores import SHIFT_SIGNS, valid_rho
from scoregrid.grid.poisson import log_factorials
from scoregrid.grid.quadrature import standard_nodes
from scoregrid.rates import HIGHEST_LOG_RATE

_LARGEST_SAFE_EXPONENT = 460


class Mixture:
    """The constant tables for one number of nodes and one grid size, and the sums over them.

    A fixture is described by six coefficients: μH, μA, the three `spreads`, and 1.
    """

    def __init__(self, nodes: int, max_goals: int, *, batch: bool) -> None:
        points, weights = standard_nodes(nodes)
        self.size = size = max_goals + 1
        tail = (-1,) if batch else ()
        self._terms_shape = (3, size, nodes, *tail)
        self._flat_goals = (size, -1)
        self._flat_terms = (size * nodes, *tail)
        self._flat_nodes = (nodes * nodes, *tail)
        self._by_outcome = (4, size * nodes, *tail)
        self._node_shape = (nodes, *tail)

        goals = np.arange(size)[:, None]
        exponents = np.zeros((3, size, nodes, 6))
        exponents[0, ..., 0] = exponents[1, ..., 1] = goals
        exponents[0, ..., 2] = exponents[1, ..., 3] = exponents[2, ..., 4] = goals * points
        exponents[:2, ..., 5] = -log_factorials()[:size, None]
        # λᵏ can overflow a double on a large grid.
        reach = max_goals * (HIGHEST_LOG_RATE + math.sqrt(2 * MAX_VARIANCE) * points[-1])
        precision = np.float64 if reach < _LARGEST_SAFE_EXPONENT else np.longdouble
        self._exponents = exponents.reshape(-1, 6).astype(precision)

        pair_weights = np.outer(weights, weights)
        self._pair_weights = pair_weights[..., None] if batch else pair_weights
        self._flat_weights = pair_weights.ravel()
        self._ones = np.ones(size)
        one_one = np.zeros((size, size))
        one_one[1, 1] = 1
        below = np.tri(size, k=-1)
        self._regions = np.concatenate([below, np.eye(size), below.T, one_one])

        # The same three products either way; a plain matrix product has far less overhead.
        self._product: Callable[[Any, Any], Any] = np.ndarray.dot
        self._inner: Callable[[Any, Any], Any] = np.ndarray.dot
        if batch:
            self._product = partial(np.einsum, "abn,bcn->acn")
            self._inner = partial(np.einsum, "abn,bn->an")

    def _sides(self, coefficients: Floats, rho: Values) -> tuple[Any, Any, Values, Values]:
        """Each side's terms by goals and home node, what holding ρ adds, and the mass left out."""
        terms = self._exponents.dot(coefficients)
        terms = np.exp(terms, terms).reshape(self._terms_shape)
        home, shared, own = terms[0], terms[1], terms[2]

        # Tables over nodes are indexed [away node, home node].
        totals = self._product(own.swapaxes(0, 1), shared)
        totals *= self._ones.dot(home.reshape(self._flat_goals)).reshape(self._node_shape)
        weights = self._pair_weights / totals
        away = self._product(own, weights)
        away *= shared

        home_rate = home[1]
        away_rate = own[1, :, None] * shared[1]
        both_rates = away_rate + home_rate
        excess = 0.0
        if _may_need_holding(both_rates, rho):
            beyond = rho - valid_rho(home_rate, away_rate, rho)
            excess = (beyond * weights * home_rate * away_rate).sum(axis=(0, 1))

        kept = np.exp(np.negative(both_rates, both_rates), both_rates)
        kept *= totals
        return home, away, excess, 1 - self._flat_weights.dot(kept.reshape(self._flat_nodes))

    def outcomes(self, coefficients: Floats, rho: Values) -> tuple[tuple[Values, ...], Values]:
        """The chances of a home win, a draw and an away win, and the mass outside the grid."""
        home, away, excess, outside = self._sides(coefficients, rho)
        by_region = self._regions.dot(away.reshape(self._flat_goals)).reshape(self._by_outcome)
        sums = self._inner(by_region, home.reshape(self._flat_terms))
        home_win, draw, away_win, one_one = sums.tolist() if sums.ndim == 1 else sums
        shift = excess - rho * one_one
        # Where ρ is held at its bound a chance can round to just below zero.
        return (abs(home_win - shift), abs(draw + 2 * shift), abs(away_win - shift)), outside

    def cells(self, coefficients: Floats, rho: Values) -> tuple[Floats, Values]:
        """The grid, indexed `[home_goals, away_goals, ...]`, and the mass outside it."""
        home, away, excess, outside = self._sides(coefficients, rho)
        cells = self._product(home, away.swapaxes(0, 1))
        cells[:2, :2] += np.multiply.outer(SHIFT_SIGNS, excess - rho * cells[1, 1])
        return np.abs(cells), outside


def _may_need_holding(both_rates: Floats, rho: Values) -> bool:
    """A cheap screen: λH + λA bounds each rate, and half of it bounds their geometric mean."""
    largest = both_rates.item(both_rates.argmax())
    lowest, highest = (rho, rho) if isinstance(rho, float) else (rho.min(), rho.max())
    return bool(lowest * largest < -1 or highest * largest * largest > 4)


@lru_cache(maxsize=64)
def mixture(nodes: int, max_goals: int, batch: bool) -> Mixture:
    """The tables for these sizes, built once."""
    return Mixture(nodes, max_goals, batch=batch)
