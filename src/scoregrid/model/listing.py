"""From a caller's names and dates to fixtures, filled in from the ones that the files list."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from scoregrid.base.arrays import Values, common_shape
from scoregrid.base.errors import InputError
from scoregrid.matches import DateLike, Matches
from scoregrid.matches.days import day_number
from scoregrid.matches.names import alias_targets, name_key, quoted
from scoregrid.model.caveats import Caveats, warn_of_hindsight
from scoregrid.rules import Rules

Clubs: TypeAlias = str | Iterable[str]
Days: TypeAlias = DateLike | Iterable[DateLike] | None
Flags: TypeAlias = bool | Iterable[bool] | None


class ClubIndex(dict[str, int]):
    """Each club's index under any spelling of its name, the rules' aliases included."""

    def __init__(self, matches: Matches, rules: Rules) -> None:
        self._matches, self._wanted = matches, alias_targets(rules.aliases)

    def __missing__(self, name: str) -> int:
        wanted = self._wanted.get(name_key(name), name) if isinstance(name, str) else name
        self[name] = index = self._matches.club_index(wanted)
        return index


class Listing:
    """Resolves requests for forecasts. Days count from 1970."""

    def __init__(self, matches: Matches, index: ClubIndex, usual_day: int, last_day: int) -> None:
        self._matches, self._index, self._usual = matches, index, (usual_day, False)
        self._count, self._last_day = len(matches.clubs), last_day
        self.caveats = Caveats(matches)

    @cached_property
    def _venues(self) -> dict[tuple[int, int], bool]:
        """Whether each listed fixture is neutral, by its pairing and day."""
        fixtures = self._matches.select(self._matches.fixtures)
        pairings, days = fixtures.sides @ [self._count, 1], fixtures.date.astype(np.intp)
        keys = zip(pairings.tolist(), days.tolist(), strict=True)
        return dict(zip(keys, fixtures.neutral.tolist(), strict=True))

    @cached_property
    def _next_meeting(self) -> dict[int, tuple[int, bool]]:
        """The day and the neutrality of each pairing's first listed fixture."""
        return {pairing: (day, flag) for (pairing, day), flag in reversed(self._venues.items())}

    def resolve(
        self, home: Clubs, away: Clubs, date: Days, neutral: Flags
    ) -> tuple[Values, Values, Values, Values]:
        """The home and away clubs' indices, the days, and which venues are neutral."""
        host: Values
        guest: Values
        day: Values
        no_host: Values
        if isinstance(home, str) and isinstance(away, str):
            host, guest = self._index[home], self._index[away]
            day, no_host = self._next_meeting.get(host * self._count + guest, self._usual)
            clash = host == guest
        else:
            host, guest = self._indices(home, "home"), self._indices(away, "away")
            common_shape(home=host, away=guest)
            host, guest = np.broadcast_arrays(host, guest)
            day, no_host = self._listed(host * self._count + guest)
            clash = (host == guest).any()
        if clash:
            club = self._matches.clubs[np.extract(host == guest, host)[0]]
            raise InputError(f"{quoted(club)} cannot play itself")
        if self.caveats.possible:
            self.caveats.of_fixtures(host, guest)
        if date is None and neutral is None:
            return host, guest, day, no_host
        day = day if date is None else _days(date)
        no_host = no_host if neutral is None else _flags(neutral)
        if common_shape(home=host, date=day, neutral=no_host):
            host, guest, day, no_host = np.broadcast_arrays(host, guest, day, no_host)
        if date is not None:
            self._warn_if_past(host * self._count + guest, day)
        if neutral is None and any(self._venues.values()):
            listed = np.frompyfunc(lambda *key: self._venues.get(key[:2], key[2]), 3, 1)
            no_host = _flags(np.array(listed(host * self._count + guest, day, no_host), bool))
        return host, guest, day, no_host

    def _warn_if_past(self, pairings: Values, day: Values) -> None:
        """A listed fixture may be overdue, but any other past day is asked about in hindsight."""
        past = day <= self._last_day
        if past is not False and np.any(past):
            asked = zip(*(np.extract(past, part).tolist() for part in (pairings, day)), strict=True)
            if unlisted := next((key for key in asked if key not in self._venues), None):
                warn_of_hindsight(unlisted[1], self._last_day)

    def _indices(self, clubs: Any, name: str) -> Values:
        if isinstance(clubs, str):
            return self._index[clubs]
        try:
            return np.fromiter(map(self._index.__getitem__, _plain(clubs)), np.intp)
        except TypeError:
            raise InputError(f"{name} must be a club's name or a sequence of names") from None

    def _listed(self, pairings: Values) -> tuple[Values, Values]:
        if not self._next_meeting:
            return self._usual
        days = np.full(self._count**2, self._usual[0], np.int32)
        neutral = np.zeros(self._count**2, bool)
        listed = list(self._next_meeting)
        days[listed], neutral[listed] = zip(*self._next_meeting.values(), strict=True)
        return days[pairings], neutral[pairings]


def _plain(values: Any) -> Any:
    return values.tolist() if hasattr(values, "tolist") else values


def _days(date: Any) -> Values:
    if isinstance(date, str) or not isinstance(date, Iterable):
        return day_number(date)
    dates = np.atleast_1d(date) if isinstance(date, np.ndarray) else list(date)
    days = {each: day_number(each) for each in set(dates)}
    return np.fromiter(map(days.__getitem__, dates), np.intp)


def _flags(neutral: Any) -> Values:
    flags = np.asarray(neutral)
    if (flags.size and flags.dtype.kind not in "biu") or flags.ndim > 1:
        raise InputError("neutral must be true or false, or a sequence of those")
    return flags.astype(bool) if flags.ndim else bool(flags)
