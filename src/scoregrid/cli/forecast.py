"""`scoregrid forecast`."""

from dataclasses import replace
from typing import Any

import click
import numpy as np

from scoregrid.base.errors import InputError, warn
from scoregrid.cli.options import Inputs, fixture_options, format_option, plot_option, takes_inputs
from scoregrid.cli.output import CHANCES, Columns, show
from scoregrid.grid import Forecast
from scoregrid.matches import Matches
from scoregrid.model import Matchup, Model
from scoregrid.model.records import forecast_columns, forecast_records

_COLUMNS: Columns = {
    "date": ("Date", ""),
    "home": ("Home", ""),
    "away": ("Away", ""),
    **CHANCES,
    "expected_home_goals": ("Home goals", ".2f"),
    "expected_away_goals": ("Away goals", ".2f"),
    "likeliest_score": ("Likeliest", ""),
    "over_2_5": ("Over 2.5", ".1%"),
    "both_teams_to_score": ("Both score", ".1%"),
}


@click.command()
@fixture_options(required=False)
@click.option(
    "--markets", is_flag=True, help="Add the likeliest score, over 2.5 and both to score."
)
@click.option("--breakdown", is_flag=True, help="Split one match's forecast into its causes.")
@plot_option("one match's score grid, or its breakdown")
@format_option
@takes_inputs
def forecast(
    inputs: Inputs,
    home: str | None,
    away: str | None,
    date: str | None,
    neutral: bool | None,
    markets: bool,
    breakdown: bool,
    plot: str | None,
    style: str,
) -> None:
    """Forecast one match, or all the unplayed fixtures.

    \b
    Examples:
      scoregrid forecast E0.csv --home Arsenal --away Chelsea
      scoregrid forecast 2023.csv 2024.csv --format csv
      scoregrid forecast E0.csv --home Arsenal --away Chelsea --breakdown --plot why.png
    """
    if (home is None) != (away is None) or (home is None and (breakdown or plot)):
        raise click.UsageError("To name a match, give both --home and --away.")
    inputs.check_outputs(plot)
    model = inputs.model()
    if home is None or away is None:
        fixtures = _fixtures(model, date, neutral)
        result = model.forecast_fixtures(fixtures)
        records = forecast_records(fixtures, result)
    else:
        matchup = model.matchup(home, away, date=date, neutral=neutral)
        if breakdown:
            _show_breakdown(matchup, plot, style)
            return
        result = matchup.forecast()
        if plot:
            from scoregrid import plots

            plots.save_figure(plots.grid_heatmap(result.grid(), matchup.home, matchup.away), plot)
        numbers = {name: values[0] for name, values in forecast_columns(result).items()}
        names = {"date": str(matchup.date), "home": matchup.home, "away": matchup.away}
        records = [{**names, **numbers, "neutral": matchup.neutral}]
    if markets:
        records = [record | more for record, more in zip(records, _markets(result), strict=True)]
    show(records, style, _COLUMNS)


def _fixtures(model: Model, date: str | None, neutral: bool | None) -> Matches:
    fixtures = model.fixtures
    if not len(fixtures):
        raise InputError("there are no unplayed fixtures to forecast; give --home and --away")
    if date:
        warn("each listed fixture is forecast for its own date; --date needs --home and --away")
    return (
        fixtures if neutral is None else replace(fixtures, neutral=np.full(len(fixtures), neutral))
    )


def _markets(result: Forecast) -> list[dict[str, Any]]:
    grid = result.grid()
    home, away, _ = grid.likeliest_scores(1)[0]
    columns = np.atleast_1d(home, away, grid.over(2.5).win, grid.both_teams_to_score())
    # An en dash, because a spreadsheet would read 2-1 as a date.
    return [
        {"likeliest_score": f"{home}–{away}", "over_2_5": over, "both_teams_to_score": both}
        for home, away, over, both in zip(*(column.tolist() for column in columns), strict=True)
    ]


def _show_breakdown(matchup: Matchup, plot: str | None, style: str) -> None:
    breakdown = matchup.breakdown()
    if plot:
        from scoregrid import plots

        plots.save_figure(plots.breakdown_chart(breakdown, matchup.home, matchup.away), plot)
    records = breakdown.records()
    if style == "table":
        total = dict(zip(CHANCES, breakdown.total, strict=True))
        records = [
            {
                "part": record["part"].replace("_", " "),
                **{name: f"{record[name]:{'+' * (0 < row < len(records))}.2%}" for name in CHANCES},
            }
            for row, record in enumerate([*records, {"part": "forecast", **total}])
        ]
    columns = {name: (heading, "s") for name, (heading, _) in CHANCES.items()}
    show(records, style, {"part": (f"{matchup.home} v {matchup.away}", ""), **columns})
