"""How good forecasts were. Each score is per match, and lower is better.

Chances have home win, draw and away win along their last axis, and an outcome is 0, 1 or 2.
"""

from dataclasses import dataclass

import numpy as np

from scoregrid.base.arrays import Floats, Ints, whole_number

OUTCOMES = ("home_win", "draw", "away_win")
Z_95 = 1.959964


def outcome_of(goals: Ints) -> Ints:
    """The outcome of each score, given home and away goals along the last axis."""
    return np.asarray(1 - np.sign(goals[..., 0] - goals[..., 1]))


def ranked_probability_score(chances: Floats, outcome: Ints) -> Floats:
    """RPS: half the summed squared error of the cumulative chances, so that a near miss is less."""
    return np.asarray(((chances - np.eye(3)[outcome]).cumsum(axis=-1) ** 2).sum(axis=-1) / 2)


def log_loss(chances: Floats, outcome: Ints) -> Floats:
    """Minus the natural logarithm of the chance given to what happened."""
    given = (chances * np.eye(3)[outcome]).sum(axis=-1)
    return np.asarray(-np.log(np.maximum(given, np.finfo(float).tiny)))


def brier_score(chances: Floats, outcome: Ints) -> Floats:
    """The squared error of the three chances, summed."""
    return np.asarray(((chances - np.eye(3)[outcome]) ** 2).sum(axis=-1))


SCORES = {"rps": ranked_probability_score, "log_loss": log_loss, "brier": brier_score}


def mean_with_interval(values: Floats) -> tuple[float, float | None, float | None]:
    """The mean, and the ends of its 95% interval. One value has no interval."""
    mean = float(values.mean())
    if len(values) < 2:
        return mean, None, None
    margin = Z_95 * float(values.std(ddof=1) / len(values) ** 0.5)
    return mean, mean - margin, mean + margin


@dataclass(frozen=True)
class CalibrationBin:
    """Chances of about one size, and how often what they spoke of happened."""

    low: float
    high: float
    count: int
    forecast: float
    observed: float


def calibration(chances: Floats, outcome: Ints, bins: int = 10) -> list[CalibrationBin]:
    """All three outcomes' chances, sorted into equal bins. Empty bins are left out."""
    bins = whole_number("bins", bins, 1, 1000)
    flat, happened = chances.ravel(), np.eye(3)[outcome].ravel()
    index = np.minimum((flat * bins).astype(np.intp), bins - 1)
    counts, given, seen = (
        np.bincount(index, weights).tolist() for weights in (None, flat, happened)
    )
    return [
        CalibrationBin(at / bins, (at + 1) / bins, int(count), given[at] / count, seen[at] / count)
        for at, count in enumerate(counts)
        if count
    ]
