"""Sums of the Poisson terms λᵏ/k! over quadrature nodes, evaluated in the quickest order.

One fixture wants few NumPy calls, and many want little arithmetic. A fixture is six coefficients:
μH, μA, the three `spreads`, and 1. Node tables are indexed `[away node, home node]`, term tables
`[goals, home node]`, and many fixtures add a last axis.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from scoregrid.base.arrays import Floats, Values
from scoregrid.base.limits import MAX_VARIANCE
from scoregrid.grid.poisson import log_factorials
from scoregrid.grid.quadrature import standard_nodes
from scoregrid.rates import HIGHEST_LOG_RATE

_LARGEST_SAFE_EXPONENT = 460


class Series(ABC):
    """The constants for one number of nodes and one grid size."""

    def __init__(self, nodes: int, max_goals: int) -> None:
        points, weights = standard_nodes(nodes)
        # λᵏ can overflow a double on a large grid.
        reach = max_goals * (HIGHEST_LOG_RATE + math.sqrt(2 * MAX_VARIANCE) * points[-1])
        precision = np.float64 if reach < _LARGEST_SAFE_EXPONENT else np.longdouble
        self._log_factorials: Any = log_factorials()[: max_goals + 1].astype(precision)
        self._weights: Any = np.outer(weights, weights)
        # A home rate, and the two factors of an away rate: one for each home and each away node.
        self._logs: Any = np.zeros((3, nodes, 6), precision)
        self._logs[0, :, 0] = self._logs[1, :, 1] = 1
        self._logs[0, :, 2] = self._logs[1, :, 3] = self._logs[2, :, 4] = points

    @abstractmethod
    def sums(self, coefficients: Floats) -> tuple[Any, Any, Any, Any, Any, Any]:
        """Everything that a grid needs.

        Returns:
            The home terms; the away terms, summed over away nodes with each pair's weight over
            its total; those quotients; each pair's total of all terms; and the two rates.
        """

    @abstractmethod
    def regions(self, home: Any, away: Any) -> Sequence[Values]:
        """The uncorrected chances of a home win, of a draw and of 1-1. May overwrite `away`."""


class OneFixture(Series):
    """All powers come from one exponential, and all sums are matrix products."""

    def __init__(self, nodes: int, max_goals: int) -> None:
        super().__init__(nodes, max_goals)
        size = max_goals + 1
        terms = self._logs[:, None] * np.arange(size)[:, None, None]
        terms[:2, ..., 5] = -self._log_factorials[:, None]
        home, shared, own = self._logs
        rates = np.stack(np.broadcast_arrays(home, own[:, None] + shared))
        self._exponents = np.concatenate([terms.reshape(-1, 6), rates.reshape(-1, 6)])
        edges = np.cumsum([0, size, size, size, nodes, nodes]).tolist()
        self._parts = itemgetter(*(slice(*pair) for pair in pairwise(edges)))
        self._shape = edges[-1], nodes
        self._ones = np.ones((nodes, size))
        one_one = np.outer(*np.eye(size)[[1, 1]])
        self._regions = np.array([np.tri(size, k=-1), np.eye(size), one_one]).reshape(3, -1)

    def sums(self, coefficients: Floats) -> tuple[Any, Any, Any, Any, Any, Any]:
        tables = np.exp(self._exponents.dot(coefficients)).reshape(self._shape)
        home, shared, own, home_rate, away_rate = self._parts(tables)
        totals = own.T.dot(shared) * self._ones.dot(home)
        weights = self._weights / totals
        return home, own.dot(weights) * shared, weights, totals, home_rate, away_rate

    def regions(self, home: Any, away: Any) -> Sequence[Values]:
        sums: list[float] = self._regions.dot(home.dot(away.T).ravel()).tolist()
        return sums


class ManyFixtures(Series):
    """Powers come from repeated products, and totals from Horner's rule."""

    def __init__(self, nodes: int, max_goals: int) -> None:
        super().__init__(nodes, max_goals)
        self._scales = np.exp(-self._log_factorials)

    def sums(self, coefficients: Floats) -> tuple[Any, Any, Any, Any, Any, Any]:
        home_rate, shared, own = np.exp(self._logs @ coefficients)
        size, nodes = len(self._scales), len(own)
        # One allocation: several large ones would be handed back to the system after each block.
        space = _aligned((2 * size + 4 * nodes, *own.shape), own.dtype)
        home, away = space[: 2 * size].reshape(2, size, *own.shape)
        away_rate, totals, weights, term = space[2 * size :].reshape(4, nodes, *own.shape)

        np.multiply(own[:, None], shared, away_rate)
        np.multiply(away_rate, self._scales[-1], totals)
        for scale in self._scales[-2:0:-1]:
            totals += scale
            totals *= away_rate
        totals += 1
        home[0] = 1
        for goals in range(1, size):
            np.multiply(home[goals - 1], home_rate, home[goals])
        home *= self._scales[:, None, None]
        totals *= home.sum(axis=0)

        np.divide(self._weights[..., None], totals, weights)
        power, ones = weights, np.ones(nodes)
        for goals, row in enumerate(away.reshape(size, -1)):
            if goals:
                power = np.multiply(power, away_rate, term)
            (ones * self._scales[goals]).dot(power.reshape(nodes, -1), row)
        return home, away, weights, totals, home_rate, away_rate

    def regions(self, home: Any, away: Any) -> Sequence[Values]:
        draw, one_one = np.einsum("kin,kin->n", home, away), np.einsum("in,in->n", home[1], away[1])
        for fewer, more in pairwise(away[:-1]):
            more += fewer
        return np.einsum("kin,kin->n", home[1:], away[:-1]), draw, one_one


def _aligned(shape: tuple[int, ...], kind: Any) -> Any:
    """An empty array that starts on a cache line, so that vector loads do not straddle two."""
    count = math.prod(shape)
    space = np.empty(count + 8, kind)
    start = -space.ctypes.data % 64 // space.itemsize
    return space[start : start + count].reshape(shape)
