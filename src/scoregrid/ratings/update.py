"""How one date's evidence changes a Gaussian belief.

A belief is one square matrix: the covariance, with the mean in column `MEAN`. One product then
gives both the expected log rates and their covariance with everything, and one subtraction updates
both mean and covariance. Row `MEAN` is never read.
"""

import numpy as np

from scoregrid.base.arrays import Floats, Values

MEAN = 0


def updated_rate(expected: Values, variance: Values, goals: Values) -> Values:
    """The rate expected after seeing `goals`: λ (1/v + goals) / (1/v + λ).

    This is exact for a gamma belief with the same mean and spread. Unlike a linearised step, it
    cannot overshoot the score that was seen.
    """
    certainty = np.reciprocal(variance)
    return (certainty + goals) / (certainty + expected) * expected


def learn_counts(belief: Floats, design: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
    """Learn in place from Poisson counts whose log rates are `design` times the state.

    Returns:
        What was believed beforehand: the means and variances of the log rates, and the covariance
        of each successive pair of them.
    """
    size = len(counts)
    cross = design.dot(belief)
    joint = cross.dot(design.T)
    flat = joint.ravel()
    diagonal, residual = flat[:: size + 1], cross[:, MEAN]
    mean, variance = residual.copy(), diagonal.copy()

    expected = np.exp(mean + 0.5 * variance)
    updated = updated_rate(expected, variance, counts)
    # The Gaussian observation that, taken alone, would move each log rate just that far.
    diagonal += np.reciprocal(updated)
    np.multiply(np.log(expected / updated), diagonal / variance, residual)
    _condition(belief, cross, joint)
    return mean, variance, flat[1 :: 2 * size + 2].copy()


def learn_values(belief: Floats, design: Floats, values: Floats, noise: Floats) -> None:
    """Learn in place from measurements of `design` times the state, with variances `noise`."""
    cross = design.dot(belief)
    joint = cross.dot(design.T) + np.diag(noise)
    cross[:, MEAN] -= values
    _condition(belief, cross, joint)


def _condition(belief: Floats, cross: Floats, joint: Floats) -> None:
    # Rounding leaves `joint` slightly asymmetric. Transposed, that error dies away; as it stands,
    # it would grow with every update.
    belief -= cross.T.dot(np.linalg.inv(joint).T.dot(cross))
