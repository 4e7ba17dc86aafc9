"""A row whose date, if it is mistyped, would end a season early."""

import numpy as np

from scoregrid.base.errors import warn
from scoregrid.matches.duplicates import describe
from scoregrid.matches.table import Matches

# With more results than this, a new season has plainly begun.
_FEW_ROWS = 2
_LONGEST_CLOSE_SEASON = np.timedelta64(200, "D")


def warn_of_sudden_seasons(matches: Matches) -> None:
    """Name the row that opens a season while the last is unfinished, or oddly long after it."""
    played = matches.played
    for division in range(len(matches.divisions)):
        rows = np.flatnonzero(matches.division == division)
        season = matches.season[rows]
        new = season == season.max(initial=0)
        latest = rows[new]
        if new.all() or not new.any() or played[latest].sum() > _FEW_ROWS:
            continue
        before = rows[season == season[~new].max()]
        since = before[np.flatnonzero(played[before]).max(initial=-1) + 1 :]
        left = int((~matches.cancelled[since]).sum())
        gap = matches.date[latest[0]] - matches.date[before[-1]]
        if left or (len(latest) <= _FEW_ROWS and gap > _LONGEST_CLOSE_SEASON):
            lost = f", so the last one's unplayed fixtures ({left:,}) are left out" if left else ""
            warn(
                f"a new season is taken to begin with {describe(matches, latest[0])}{lost}. If "
                "that is too soon, correct or remove the rows from that date on"
            )
