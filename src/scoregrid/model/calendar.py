"""Which season and division each club is in on a date after the last result."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from scoregrid.base.arrays import Ints
from scoregrid.matches import NO_SEASON, Matches
from scoregrid.ratings.careers import Campaign

# With no fixtures to say so, a new season is taken to have begun once both have passed.
_DAYS_SINCE_START = 330
_DAYS_SINCE_END = 30


@dataclass(frozen=True)
class _Span:
    """A campaign, the day from which it is its division's current one, and who is in it."""

    campaign: Campaign
    opens: int
    clubs: frozenset[int]


class Calendar:
    """The campaigns that the matches list or imply. Days count from 1970."""

    def __init__(self, matches: Matches) -> None:
        self._spans: dict[int, list[_Span]] = defaultdict(list)
        self._listed: dict[int, list[Campaign]] = defaultdict(list)
        keys = (matches.season - NO_SEASON) * len(matches.divisions) + matches.division
        days = matches.date.astype(np.intp)
        ends: dict[int, tuple[int, int]] = {}
        for key in sorted(set(keys.tolist())):
            rows = np.flatnonzero(keys == key)
            campaign = Campaign(int(matches.season[rows[0]]), int(matches.division[rows[0]]))
            first, last = days[rows[[0, -1]]].tolist()
            clubs = frozenset(matches.sides[rows].ravel().tolist())
            for club in clubs:
                self._listed[club].append(campaign)
            spans, opens = self._spans[campaign.division], first
            if spans:
                opens = min(first, ends[campaign.division][1] + 1)
                # After an opening round or less, the file has not yet shown who has stayed.
                if len(rows) < len(spans[-1].clubs) > len(clubs):
                    clubs |= spans[-1].clubs
            spans.append(_Span(campaign, opens, clubs))
            ends[campaign.division] = first, last
        for division, (first, last) in ends.items():
            latest = self._spans[division][-1]
            if latest.campaign.season != NO_SEASON:
                opens = max(first + _DAYS_SINCE_START, last + _DAYS_SINCE_END)
                following = Campaign(latest.campaign.season + 1, division)
                self._spans[division].append(_Span(following, opens, latest.clubs))
        self.changes = sorted({span.opens for spans in self._spans.values() for span in spans})
        """The days on which some division starts a new campaign."""

    def period(self, day: int) -> int:
        """A number that two days share unless a campaign starts between them."""
        return bisect_right(self.changes, day)

    def on(self, day: int) -> tuple[dict[int, Campaign], Ints]:
        """Each club's campaign on a day, and the clubs that belong to a current one."""
        current = {
            division: next((span for span in reversed(spans) if span.opens <= day), spans[0])
            for division, spans in self._spans.items()
        }
        campaigns = {}
        for club, listed in self._listed.items():
            begun = [c for c in listed if c.season <= current[c.division].campaign.season]
            campaigns[club] = current[begun[-1].division].campaign if begun else listed[0]
        clubs = frozenset().union(*(span.clubs for span in current.values()))
        return campaigns, np.array(sorted(clubs))
