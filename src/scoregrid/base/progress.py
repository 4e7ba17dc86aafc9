"""How long work reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with the name of the work, how much is done, and how much there is."""


def silent(work: str, done: int, total: int) -> None:
    """Report nothing."""
