"""penaltyblog, used as its documentation shows, for comparisons of accuracy and speed."""

from typing import Any

import numpy as np

import scoregrid as sg
from scoregrid.base.arrays import Bools, Floats

NAME = "penaltyblog 1.13.1"
WINDOW = np.timedelta64(1460, "D")
DECAY_PER_DAY = 0.0018


def arguments(matches: sg.Matches) -> list[Any]:
    """Goals, clubs and time weights, as the peer's model takes them."""
    age = (matches.date[-1] - matches.date).astype(float)
    return [
        *(goals.copy() for goals in matches.goals.T),
        *matches.names,
        np.exp(-DECAY_PER_DAY * age),
    ]


def fit(given: list[Any]) -> Any:
    import penaltyblog

    model = penaltyblog.models.DixonColesGoalModel(*given)
    model.fit()
    return model


def _window(matches: sg.Matches, date: np.datetime64) -> Bools:
    return (matches.date < date) & (matches.date >= date - WINDOW)


def can_forecast(matches: sg.Matches, start: str) -> Bools:
    """For each match from `start`, whether both its clubs are in the peer's window."""
    dates = np.unique(matches.date[matches.date >= np.datetime64(start)])
    return np.concatenate(
        [
            np.isin(matches.sides[matches.date == date], matches.sides[_window(matches, date)]).all(
                1
            )
            for date in dates
        ]
    )


def walk_forward(matches: sg.Matches, start: str) -> Floats:
    """The peer's chances for each match from `start`, refitted before every date; else NaN."""
    later = matches.select(matches.date >= np.datetime64(start))
    chances, known = np.full((len(later), 3), np.nan), can_forecast(matches, start)
    for date in np.unique(later.date[known]):
        model = fit(arguments(matches.select(_window(matches, date))))
        for row in np.flatnonzero(known & (later.date == date)):
            chances[row] = model.predict(
                *(later.clubs[club] for club in later.sides[row])
            ).home_draw_away
    return chances
