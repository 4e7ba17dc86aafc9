"""The average of the grids at all quadrature nodes, found without building any of them.

Given a home node the two sides score independently, so the averaged grid is a sum of one outer
product for each home node. The low-score correction only moves one amount among four cells.

Fixtures lie along the last axis, which a single fixture does not have.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from scoregrid.base.arrays import Floats, Values
from scoregrid.grid.low_scores import SHIFT_SIGNS, valid_rho
from scoregrid.grid.quadrature import standard_nodes
from scoregrid.grid.series import ManyFixtures, OneFixture


class Mixture:
    """Outcomes and cells for one number of nodes and one grid size."""

    def __init__(self, nodes: int, max_goals: int, *, batch: bool) -> None:
        self.size = max_goals + 1
        self._series = (ManyFixtures if batch else OneFixture)(nodes, max_goals)
        weights = standard_nodes(nodes)[1]
        self._weights = np.outer(weights, weights).ravel()
        self._by_pair = (nodes * nodes, -1) if batch else (-1,)

    def outcomes(
        self, coefficients: Floats, rho: Values, fits: bool
    ) -> tuple[tuple[Values, ...], Values]:
        """The chances of a home win, a draw and an away win, and the mass outside the grid.

        That mass is given as zero if the grid is known to be large enough, as `fits` says.
        """
        home, away, held_back, outside = self._sides(coefficients, rho, fits)
        home_win, draw, one_one = self._series.regions(home, away)
        shift = held_back - rho * one_one
        home_win, draw = home_win - shift, draw + 2 * shift
        # A chance of next to nothing can round to just below zero.
        return (abs(home_win), abs(draw), abs(1 - home_win - draw)), outside

    def cells(self, coefficients: Floats, rho: Values, fits: bool) -> tuple[Floats, Values]:
        """The grid, indexed `[home_goals, away_goals, ...]`, and the mass outside it."""
        home, away, held_back, outside = self._sides(coefficients, rho, fits)
        cells = np.einsum("hi...,ai...->ha...", home, away)
        cells[:2, :2] += np.multiply.outer(SHIFT_SIGNS, held_back - rho * cells[1, 1])
        return np.abs(cells), outside

    def _sides(
        self, coefficients: Floats, rho: Values, fits: bool
    ) -> tuple[Any, Any, Values, Values]:
        """Each side's terms, what holding ρ does to the amount moved, and the mass left out."""
        home, away, weights, totals, home_rate, away_rate = self._series.sums(coefficients)
        both_rates, held_back = away_rate + home_rate, 0.0
        if _may_need_holding(both_rates, rho):
            excess = rho - valid_rho(home_rate, away_rate, rho)
            held_back = (excess * weights * home_rate * away_rate).sum(axis=(0, 1))
        if fits:
            return home, away, held_back, 0.0
        kept = np.exp(np.negative(both_rates, both_rates), both_rates)
        kept *= totals
        return home, away, held_back, 1 - self._weights.dot(kept.reshape(self._by_pair))


def _may_need_holding(both_rates: Floats, rho: Values) -> bool:
    """A cheap screen: λH + λA bounds each rate, and half of it bounds their geometric mean."""
    largest = both_rates.item(both_rates.argmax())
    lowest, highest = (rho, rho) if isinstance(rho, float) else (rho.min(), rho.max())
    return bool(lowest * largest < -1 or highest * largest * largest > 4)


@lru_cache(maxsize=64)
def mixture(nodes: int, max_goals: int, batch: bool) -> Mixture:
    """The tables for these sizes, built once."""
    return Mixture(nodes, max_goals, batch=batch)
