"""One pass through the results: forecast each date, then learn from it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from scoregrid.base.arrays import Floats, Ints
from scoregrid.base.progress import Progress
from scoregrid.matches import NO_SEASON, Matches
from scoregrid.ratings.belief import Ratings, years_of_drift
from scoregrid.ratings.careers import Campaign, Careers
from scoregrid.ratings.evidence import Conditions, Evidence
from scoregrid.ratings.layout import ONE, Layout
from scoregrid.ratings.settings import Settings
from scoregrid.ratings.update import learn_counts, learn_values

# Design matrices are built for this many dates at a time, which keeps memory flat.
_DATES_PER_BLOCK = 128
_MATCHES_PER_BLOCK = 1024
_GAP_AND_MEAN = np.array([[0.5, -0.5], [0.5, 0.5]])

BeforeDate: TypeAlias = Callable[["RatingFilter", slice], None]


class RatingFilter:
    """The joint Gaussian over all ratings, as it stands after the dates learned so far.

    Args:
        matches: Results and fixtures. Fixtures only reserve a place for their clubs.
        results: The played rows of `matches`, to which all evidence refers.
        settings: How ratings start and move.
        extras: Evidence besides goals.
    """

    def __init__(
        self, matches: Matches, results: Matches, settings: Settings, extras: Sequence[Evidence]
    ) -> None:
        self._clubs, self._results = matches.clubs, results
        seasonless = is_seasonless(matches)
        self.drift = settings.drift(seasonless=seasonless)
        self._layout = layout = Layout(matches, results, extras, seasonless)
        self._yearly_variance = layout.yearly_variance(settings)
        self._belief = layout.prior(settings)
        self._careers = Careers(layout, settings)
        self.last_day = int(results.date[0].astype(np.intp))
        """The latest date learned from, counted from 1970."""

    def run(
        self,
        goals: Floats,
        conditions: Conditions,
        before_date: BeforeDate | None,
        progress: Progress,
    ) -> Floats:
        """Learn from every result. `before_date` is called with the rows of each date in turn.

        Returns:
            The five parts of each match's `LogRates`, from earlier dates alone.
        """
        days = self._results.date.astype(np.intp)
        gaps = np.diff(days, prepend=days[:1])
        bounds = [0, *np.flatnonzero(gaps).tolist(), len(days)]
        years = years_of_drift(gaps[bounds[:-1]])
        starts = self._campaign_starts(np.cumsum(gaps > 0))
        predictions = []
        for first, last in _blocks(bounds):
            offset, rows = bounds[first], slice(bounds[first], bounds[last])
            sides = self._results.sides[rows]
            size = max(len(self._belief), int(self._layout.club[sides].max()) + self._layout.width)
            self._belief = belief = _grown(self._belief, size)
            variances = belief.ravel()[:: size + 1]
            known = Conditions(conditions.home_share[rows], conditions.shifts[rows])
            design = self._layout.design(sides, known, size).reshape(-1, size)
            counts = goals[rows].ravel()
            extras = [self._learner(n, rows, known, size) for n in range(len(self._layout.extras))]
            drifts = years[first:last, None] * self._yearly_variance[:size]
            for date, drift in enumerate(drifts, start=first):
                start, stop = bounds[date] - offset, bounds[date + 1] - offset
                if before_date:
                    self.last_day = int(days[max(start + offset - 1, 0)])
                    before_date(self, slice(start + offset, stop + offset))
                if date in starts:
                    self._careers.begin(belief, starts[date])
                variances += drift
                today = slice(2 * start, 2 * stop)
                predictions.append(learn_counts(belief, design[today], counts[today]))
                for learn in extras:
                    learn(belief, start, stop)
            progress("Learning", rows.stop, len(days))
        self.last_day = int(days[-1])
        means, spreads, covariances = map(np.concatenate, zip(*predictions, strict=True))
        return np.array([means[::2], means[1::2], spreads[::2], spreads[1::2], covariances])

    def ratings(self, starts: Mapping[int, Campaign], current: Ints) -> Ratings:
        """The ratings once these campaigns have begun, centred on the `current` clubs."""
        belief = _grown(self._belief, self._layout.size)
        self._careers.copy().begin(belief, starts)
        return Ratings(self._clubs, *self._layout.centred(belief, current))

    def _campaign_starts(self, date_of_row: Ints) -> dict[int, dict[int, Campaign]]:
        """For each date, the clubs that play their first match of a season on it."""
        results = self._results
        keys = results.season[:, None] * len(self._clubs) + results.sides
        rows, side = np.divmod(np.unique(keys, return_index=True)[1], 2)
        columns = date_of_row[rows], results.sides[rows, side], results.season[rows]
        starts: dict[int, dict[int, Campaign]] = defaultdict(dict)
        for date, club, season, division in np.array([*columns, results.division[rows]]).T.tolist():
            starts[date][club] = Campaign(season, division)
        return starts

    def _learner(
        self, source: int, rows: slice, conditions: Conditions, size: int
    ) -> Callable[[Floats, int, int], None]:
        """A function that learns one source's evidence for a range of a block's matches."""
        evidence = self._layout.extras[source]
        present = ~np.isnan(evidence.values[rows]).any(axis=1)
        values = evidence.values[rows][present]
        design = self._layout.design(self._results.sides[rows], conditions, size, source)[present]
        position = (2 * np.concatenate([[0], present.cumsum()])).tolist()
        noise = None
        if evidence.noise is not None:
            design, values = _GAP_AND_MEAN @ design, values @ _GAP_AND_MEAN.T
            noise = evidence.noise[rows][present].ravel()
        elif evidence.weight is not None:
            weight = evidence.weight[rows][present, None]
            design[..., ONE] += np.log(weight)
            values = values * weight
        design, values = design.reshape(-1, size), values.ravel()

        def learn(belief: Floats, start: int, stop: int) -> None:
            today = slice(position[start], position[stop])
            if today.start == today.stop:
                return
            if noise is None:
                learn_counts(belief, design[today], values[today])
            else:
                learn_values(belief, design[today], values[today], noise[today])

        return learn


def is_seasonless(matches: Matches) -> bool:
    """Whether no match belongs to a season, as with internationals."""
    return bool((matches.season == NO_SEASON).all())


def _blocks(bounds: list[int]) -> Iterator[tuple[int, int]]:
    """Runs of dates, each short enough for its design matrix to be small."""
    first, dates = 0, len(bounds) - 1
    while first < dates:
        furthest = min(first + _DATES_PER_BLOCK, dates)
        last = bisect_left(bounds, bounds[first] + _MATCHES_PER_BLOCK, first, furthest)
        yield first, last
        first = last


def _grown(belief: Floats, size: int) -> Floats:
    grown = np.zeros((size, size))
    grown[: len(belief), : len(belief)] = belief
    return grown
