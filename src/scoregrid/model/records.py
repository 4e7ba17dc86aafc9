"""Forecasts as plain records, for tables and files."""

from typing import Any

import numpy as np

from scoregrid.grid import Forecast
from scoregrid.matches import Matches

_FIELDS = ("home_win", "draw", "away_win", "expected_home_goals", "expected_away_goals")


def forecast_columns(forecast: Forecast) -> dict[str, list[float]]:
    """The three chances and the expected goals, as lists."""
    return {name: np.atleast_1d(getattr(forecast, name)).tolist() for name in _FIELDS}


def forecast_records(matches: Matches, forecast: Forecast) -> list[dict[str, Any]]:
    """One dict for each match: its date, clubs and forecast, and its score if all are played."""
    home, away = matches.names.tolist()
    columns = {"date": matches.date.astype(str).tolist(), "home": home, "away": away}
    columns |= forecast_columns(forecast) | {"neutral": matches.neutral.tolist()}
    if len(matches.divisions) > 1:
        columns["division"] = [matches.divisions[index] for index in matches.division.tolist()]
    if matches.played.all():
        columns["home_goals"], columns["away_goals"] = matches.goals.T.tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
