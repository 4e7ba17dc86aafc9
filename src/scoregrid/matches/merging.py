"""Join the matches of several sources, where later ones overlap and correct earlier ones."""

from collections.abc import Sequence

import numpy as np

from scoregrid.base.arrays import Ints
from scoregrid.base.errors import warn
from scoregrid.base.limits import MAX_CLUBS, MAX_GOALS
from scoregrid.matches.arranging import arrange, pairings, slots, stack
from scoregrid.matches.duplicates import (
    LONGEST_POSTPONEMENT,
    describe,
    first_few,
    inherit,
    without_repeats,
)
from scoregrid.matches.names import Aliases, index_names
from scoregrid.matches.overlap import IN_PLAY, SAME_ROUND, Overlap
from scoregrid.matches.seasons import spans_a_winter
from scoregrid.matches.table import Matches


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
            played[:start] & played[start:stop].all(), SAME_ROUND, LONGEST_POSTPONEMENT
        )
        rivals = np.flatnonzero(keep[:start] & (outside <= reach))
        if len(rivals):
            turned = _turn_round(table, rivals[outside[rivals] <= 0], np.arange(start, stop))
            pairing[turned] = pairings(table.select(turned))
        if len(rivals) and len(rivals := rivals[np.isin(pairing[rivals], pairing[start:stop])]):
            earlier = np.flatnonzero(keep[:start] & (outside <= LONGEST_POSTPONEMENT + IN_PLAY))
            overlap = Overlap(table, earlier, np.arange(start, stop))
            old, new = overlap.pair_up(rivals, np.flatnonzero(keep[:start]))
            # A stale fixture never replaces a result, but calling off that very match does.
            voided = (table.cancelled[new] | table.postponed[new]) & (days[old] == days[new])
            stale = played[old] & ~played[new] & ~voided
            slot = slots(table)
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
