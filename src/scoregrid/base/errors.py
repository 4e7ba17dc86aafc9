"""The one error and the one warning that the library raises on purpose."""

import warnings


class InputError(ValueError):
    """An argument or a file cannot be used. The message names the cause and the way out."""


class DataWarning(UserWarning):
    """The input was usable, but something in it or assumed about it deserves a look."""


def warn(message: str) -> None:
    """Issue a `DataWarning`. The command line prints these to standard error."""
    warnings.warn(message, DataWarning, stacklevel=3)
