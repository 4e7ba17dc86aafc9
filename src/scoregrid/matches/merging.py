"""Join the matches of several sources, where later ones overlap and correct earlier ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from scoregrid.base.arrays import Ints
from scoregrid.base.errors import warn
from scoregrid.base.limits import MAX_CLUBS, MAX_GOALS, MAX_LEAGUE_CLUBS
from scoregrid.matches.arranging import arrange, pairings, slots, stack
from scoregrid.matches.duplicates import (
    LONGEST_POSTPONEMENT,
    describe,
    first_few,
    inherit,
    same_competition,
    without_repeats,
)
from scoregrid.matches.leagues import CODES
from scoregrid.matches.names import Aliases, index_names
from scoregrid.matches.seasons import spans_a_winter
from scoregrid.matches.table import Matches

# All in days.
_SAME_ROUND = 3
_SAME_WEEK = 6
_IN_PLAY = 30
_SLIP = 62


def rename(matches: Matches, aliases: Aliases) -> Matches:
    """See `Matches.renamed`."""
    if index_names(matches.clubs, aliases)[0] == matches.clubs:
        return matches
    return arrange(without_repeats(stack([matches], aliases), None))


def merge_all(parts: Sequence[Matches]) -> Matches:
    """All the matches, each once. Where parts disagree, the later one is right."""
    if len(parts) == 1:
        return arrange(parts[0])
    table = stack(parts)
    _rejoin_seasons(table)
    days, pairing, played = table.date.astype(np.intp), pairings(table), table.played
    keep = np.ones(len(table), bool)
    corrections: list[str] = []
    stop = 0
    for part in parts:
        start, stop = stop, stop + len(part)
        if not 0 < start < stop:
            continue
        outside = np.maximum(
            days[start:stop].min() - days[:start], days[:start] - days[start:stop].max()
        )
        reach = np.where(
            played[:start] & played[start:stop].all(), _SAME_ROUND, LONGEST_POSTPONEMENT
        )
        rivals = np.flatnonzero(keep[:start] & (outside <= reach))
        if len(rivals):
            turned = _turn_round(table, rivals[outside[rivals] <= 0], np.arange(start, stop))
            pairing[turned] = pairings(table.select(turned))
        if len(rivals) and len(rivals := rivals[np.isin(pairing[rivals], pairing[start:stop])]):
            earlier = np.flatnonzero(keep[:start] & (outside <= LONGEST_POSTPONEMENT + _IN_PLAY))
            overlap = _Overlap(
                table, _Source(table, earlier), _Source(table, np.arange(start, stop))
            )
            old, new = overlap.pair_up(rivals, np.flatnonzero(keep[:start]))
            # A stale fixture never replaces a result, but calling off that very match does.
            voided = (table.cancelled[new] | table.postponed[new]) & (days[old] == days[new])
            stale = played[old] & ~played[new] & ~voided
            slot = days * MAX_CLUBS**2 + pairing
            changed = (table.goals[old] != table.goals[new]).any(axis=1) | (slot[old] != slot[new])
            corrections += [
                f"{describe(table, old[i])} is now {describe(table, new[i])}"
                for i in np.flatnonzero(changed & played[old] & ~stale)
            ]
            inherit(table, old[stale], new[stale])
            inherit(table, new[~stale], old[~stale], part.stated_flags)
            keep[np.where(stale, new, old)] = False
    if corrections:
        count = f"{len(corrections):,} earlier result{'s' * (len(corrections) > 1)}"
        warn(f"a later file corrects {count}: {first_few(corrections)}")
    return arrange(table.select(keep))


def _rejoin_seasons(table: Matches) -> None:
    """Give a season's spring, in place, the label of its autumn.

    Some sources name a season after the year in which it ends. A file of spring matches alone does
    not show that, and is read as opening a season.
    """
    index = {label: at for at, label in enumerate(table.labels)}
    for label, at in index.items():
        if label.isdecimal() and len(label) == 4 and (autumn := index.get(str(int(label) - 1))):
            spring = (table.stated_season == at) & (table.date < np.datetime64(f"{label}-07-01"))
            for division in set(table.stated_division[spring].tolist()):
                here = table.stated_division == division
                earlier = here & (table.stated_season == autumn)
                rows = np.flatnonzero(earlier | (here & spring))
                rows = rows[np.unique(slots(table.select(rows)), return_index=True)[1]]
                if earlier.any() and spans_a_winter(table.date[rows], table.sides[rows]):
                    table.stated_season[here & spring] = autumn


def _turn_round(table: Matches, old: Ints, new: Ints) -> Ints:
    """Swap the sides, in place, of `old` rows that `new` lists the other way round.

    Sources disagree about who is the home side at a neutral venue.
    """

    def accounts(rows: Ints, step: int) -> Ints:
        home, away = table.sides[rows].T[::step]
        scored, conceded = table.goals[rows].T[::step] + 1
        slot = (table.date[rows].astype(np.intp) * MAX_CLUBS + home) * MAX_CLUBS + away
        account: Ints = (slot * (MAX_GOALS + 2) + scored) * (MAX_GOALS + 2) + conceded
        return account

    listed = set(accounts(new, 1).tolist())
    mirrored = [
        mirror in listed and same not in listed
        for same, mirror in zip(accounts(old, 1).tolist(), accounts(old, -1).tolist(), strict=True)
    ]
    rows: Ints = old[np.array(mirrored, bool)]
    for name in ("sides", "goals", "shots", "shots_on_target", "xg", "odds"):
        column = getattr(table, name)
        column[rows] = column[rows, ::-1]
    return rows


class _Source:
    """Some rows of the table, and when their clubs are in action."""

    def __init__(self, table: Matches, rows: Ints) -> None:
        self.table, self.rows = table, rows

    @cached_property
    def _calendar(self) -> dict[int, Ints]:
        clubs = self.table.sides[self.rows].ravel()
        days = self.table.date[self.rows].astype(np.intp).repeat(2)
        order = np.lexsort((days, clubs))
        present, starts = np.unique(clubs[order], return_index=True)
        return dict(zip(present.tolist(), np.split(days[order], starts[1:]), strict=True))

    def covers(self, row: int) -> bool:
        """Whether it follows the row's clubs around that date, and so would list the match."""
        day = self.table.date[row].astype(np.intp)
        before = after = False
        for club in self.table.sides[row].tolist():
            marks = day + np.array([-_IN_PLAY, 1, 0, _IN_PLAY + 1])
            a, b, c, d = np.searchsorted(self._calendar[club], marks)
            before, after = before or a < b, after or c < d
        return bool(before and after)

    @cached_property
    def is_small(self) -> bool:
        """Whether it has no more clubs than a league."""
        return len(self._calendar) <= MAX_LEAGUE_CLUBS


class _Overlap:
    """Finds the rows of a later source that are matches of the earlier ones."""

    def __init__(self, table: Matches, earlier: _Source, later: _Source) -> None:
        self.table, self.earlier, self.later = table, earlier, later

    def pair_up(self, rivals: Ints, standing: Ints) -> tuple[Ints, Ints]:
        """Earlier rows, and the later rows that are the same matches.

        `rivals` share a pairing and a period with the later source. `standing` is all that stand.
        """
        pairs = self._on_the_same_date(rivals)
        self._share_division_names(pairs)
        taken = {row for pair in pairs for row in pair}
        free = [
            [row for row in rows.tolist() if row not in taken] for rows in (rivals, self.later.rows)
        ]
        # A fresh copy of a list repeats most of it; sharing a match or two is not enough.
        reissue = len(pairs) >= max(1, min(map(len, free)))
        pairs += self._on_other_dates(free[0], free[1], reissue)
        if reissue:
            taken = {row for pair in pairs for row in pair}
            pairs += self._mistyped(standing, [row for row in free[1] if row not in taken], taken)
        old, new = np.array(pairs, np.intp).reshape(-1, 2).T
        return old, new

    def _on_the_same_date(self, rivals: Ints) -> list[tuple[int, int]]:
        def keyed(rows: Ints) -> list[tuple[int, int, int, int]]:
            part = self.table.select(rows)
            return list(
                zip(rows.tolist(), slots(part).tolist(), *part.goals.T.tolist(), strict=True)
            )

        later = keyed(self.later.rows)
        by_slot = {slot: row for row, slot, _, _ in later}
        by_score = {(slot, home, away): row for row, slot, home, away in later}
        return [
            (row, by_score.get((slot, home, away), by_slot[slot]))
            for row, slot, home, away in keyed(rivals)
            if slot in by_slot
        ]

    def _share_division_names(self, pairs: list[tuple[int, int]]) -> None:
        """Two names for the division of the same matches are one division, best known by code."""
        stated, labels = self.table.stated_division[: self.later.rows[-1] + 1], self.table.labels
        votes = Counter(map(tuple, stated[np.array(pairs, np.intp).reshape(-1, 2)].tolist()))
        for (old, new), count in sorted(votes.items()):
            others = sum(n for (a, b), n in votes.items() if a == old or b == new) - count
            if old and new and count > others and not {labels[old], labels[new]} <= CODES:
                best, other = sorted((old, new), key=lambda i: (labels[i] not in CODES, i))
                stated[stated == other] = best

    def _on_other_dates(
        self, old: list[int], new: list[int], reissue: bool
    ) -> list[tuple[int, int]]:
        if not (old and new):
            return []
        sides, dates = self.table.sides, self.table.date
        meetings: defaultdict[bytes, list[tuple[int, bool, int]]] = defaultdict(list)
        for is_new, rows in ((False, old), (True, new)):
            for row, day in zip(rows, dates[rows].astype(np.intp).tolist(), strict=True):
                meetings[sides[row].tobytes()].append((day, is_new, row))
        candidates = []
        for listed in meetings.values():
            listed.sort()
            for index, (day, is_new, row) in enumerate(listed):
                for next_day, next_is_new, next_row in listed[index + 1 : index + 4]:
                    if is_new != next_is_new and next_day - day <= LONGEST_POSTPONEMENT:
                        pair = (next_row, row) if is_new else (row, next_row)
                        candidates.append((next_day - day, day, pair))
        pairs = []
        taken: set[int] = set()
        for apart, _, pair in sorted(candidates):
            if taken.isdisjoint(pair) and self._has_moved(*pair, apart, reissue):
                taken.update(pair)
                pairs.append(pair)
        return pairs

    def _mistyped(self, standing: Ints, new: list[int], taken: set[int]) -> list[tuple[int, int]]:
        """Results that were saved with one wrong club, or with a date far from any other match."""
        table, days = self.table, self.table.date.astype(np.intp)

        def accounts(row: int, *, dated: bool) -> list[tuple[int, ...]]:
            (home, away), score = table.sides[row].tolist(), table.goals[row].tolist()
            day = int(days[row])
            return (
                [(day, home, -1, *score), (day, -1, away, *score)]
                if dated
                else [(home, away, *score)]
            )

        wanted = {
            account: row
            for row in new
            if table.goals[row, 0] >= 0
            for account in (*accounts(row, dated=True), *accounts(row, dated=False))
        }
        when = days[standing]
        first, last = np.searchsorted(np.sort(when), [when - _IN_PLAY, when + _IN_PLAY + 1])
        suspects = ((np.isin(when, days[new]), True), (last - first == 1, False))
        pairs = []
        for rows, dated in suspects:
            for row in standing[rows].tolist():
                for match in (wanted[key] for key in accounts(row, dated=dated) if key in wanted):
                    if taken.isdisjoint((row, match)) and same_competition(table, row, match):
                        taken.update((row, match))
                        pairs.append((row, match))
        return pairs

    def _has_moved(self, old: int, new: int, apart: int, reissue: bool) -> bool:
        """Whether two rows of one pairing, each missing from the other source, are one match."""
        table = self.table
        if not same_competition(table, old, new):
            return False
        old_played, new_played = table.goals[[old, new], 0] >= 0
        if old_played and new_played:
            same_score = bool((table.goals[old] == table.goals[new]).all())
            if apart <= _SAME_ROUND:
                # National teams do meet twice in a few days; clubs in a league do not.
                return reissue or (same_score and self.later.is_small)
            named = table.stated_division[old] and table.stated_division[new]
            likely = (same_score and named) or ((same_score or named) and apart <= _SLIP)
            return bool(reissue and likely and self.later.covers(old))
        if not (old_played or new_played):
            put_off = table.postponed[old] and table.date[new] > table.date[old]
            return (
                bool(put_off)
                or apart <= _SAME_WEEK
                or self.later.covers(old)
                or self.earlier.covers(new)
            )
        result, fixture, fixtures = (
            (old, new, self.later) if old_played else (new, old, self.earlier)
        )
        postponed = table.date[result] > table.date[fixture]
        return bool(postponed or apart <= _SAME_ROUND or fixtures.covers(result))
