"""Recognise the matches of earlier sources in a later one, even if moved or mistyped."""

from collections import Counter, defaultdict
from functools import cached_property

import numpy as np

from scoregrid.base.arrays import Ints
from scoregrid.base.limits import MAX_LEAGUE_CLUBS
from scoregrid.matches.arranging import slots
from scoregrid.matches.duplicates import LONGEST_POSTPONEMENT, same_competition
from scoregrid.matches.leagues import CODES
from scoregrid.matches.table import Matches

# All in days.
SAME_ROUND = 3
_SAME_WEEK = 6
IN_PLAY = 30
_SLIP = 62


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
            marks = day + np.array([-IN_PLAY, 1, 0, IN_PLAY + 1])
            a, b, c, d = np.searchsorted(self._calendar[club], marks)
            before, after = before or a < b, after or c < d
        return bool(before and after)

    @cached_property
    def is_small(self) -> bool:
        """Whether it has no more clubs than a league."""
        return len(self._calendar) <= MAX_LEAGUE_CLUBS


class Overlap:
    """Finds the rows of a later source that are matches of the earlier ones."""

    def __init__(self, table: Matches, earlier: Ints, later: Ints) -> None:
        self.table, self.earlier, self.later = table, _Source(table, earlier), _Source(table, later)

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
        first, last = np.searchsorted(np.sort(when), [when - IN_PLAY, when + IN_PLAY + 1])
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
            if apart <= SAME_ROUND:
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
        return bool(postponed or apart <= SAME_ROUND or fixtures.covers(result))
