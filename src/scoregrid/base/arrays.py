"""Array types, and the checks that turn a caller's numbers into arrays."""

import operator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoregrid.base.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Dates: TypeAlias = NDArray[np.datetime64]
Values: TypeAlias = Any
"""A float for one fixture, an array of floats for several."""


def checked(name: str, value: ArrayLike, low: float, high: float, meaning: str = "") -> Values:
    """Return `value` as a float or a float array, or refuse it if it leaves [low, high]."""
    if isinstance(value, float) and low <= value <= high:
        return value
    try:
        array = np.asarray(value)
        array = array.astype(np.float64, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"{name} must be a number or an array of numbers, not {value!r:.60}"
        ) from None
    # NaN fails both comparisons.
    if array.size and not (array.min() >= low and array.max() <= high):
        culprit = array[~((array >= low) & (array <= high))].flat[0]
        raise InputError(
            f"{name} must be between {low:.6g} and {high:.6g}{meaning}, not {culprit:.6g}"
        )
    return array if array.ndim else float(array)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Return `value` as an int, or refuse it if it is not a whole number in [low, high]."""
    try:
        if low <= operator.index(value) <= high:
            return int(value)
    except TypeError:
        pass
    raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r:.60}")


def common_shape(**values: Values) -> tuple[int, ...]:
    """The shape that the named values broadcast to."""
    shapes = {name: np.shape(value) for name, value in values.items()}
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} has shape {shape}" for name, shape in shapes.items() if shape)
        raise InputError(f"shapes must match or broadcast, but {listed}") from None
