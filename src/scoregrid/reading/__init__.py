"""From files, URLs and data frames to `Matches`."""

from scoregrid.reading.dates import DateOrder
from scoregrid.reading.sources import read_matches

__all__ = ["DateOrder", "read_matches"]
