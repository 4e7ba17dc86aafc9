"""`scoregrid backtest`."""

from dataclasses import asdict

import click

from scoregrid import evaluation
from scoregrid.base.files import write_bytes
from scoregrid.cli.options import Inputs, date_option, format_option, plot_option, takes_inputs
from scoregrid.cli.output import Columns, as_csv, say, show

_SCORES: Columns = {
    "forecaster": ("Forecaster", ""),
    "matches": ("Matches", ","),
    "rps": ("RPS", ".5f"),
    "log_loss": ("Log loss", ".4f"),
    "brier": ("Brier", ".4f"),
    "rps_difference": ("Model minus", "+.5f"),
    "difference_low": ("95% from", "+.5f"),
    "difference_high": ("to", "+.5f"),
}
_CALIBRATION: Columns = {
    "low": ("Chances from", ".0%"),
    "high": ("to", ".0%"),
    "count": ("Count", ","),
    "forecast": ("Forecast", ".1%"),
    "observed": ("Happened", ".1%"),
}


@click.command()
@date_option("--from", "start", required=True, help="The first date to score.")
@click.option("--forecasts", metavar="FILE", help="Write every match's forecast as CSV.")
@click.option("--calibration", is_flag=True, help="Print only the calibration.")
@plot_option("the calibration")
@format_option
@takes_inputs
def backtest(
    inputs: Inputs,
    start: str,
    forecasts: str | None,
    calibration: bool,
    plot: str | None,
    style: str,
) -> None:
    """Score forecasts that each use only earlier dates.

    Lower scores are better. The market is scored where the files have odds, closing ones if
    possible. --tune sees only results before --from.

    \b
    Examples:
      scoregrid backtest E0_*.csv --from 2020-07-01
      scoregrid backtest E0_*.csv --from 2020-07-01 --learn-from goals,odds --forecasts out.csv
    """
    inputs.check_outputs(forecasts, plot)
    matches, options = inputs.read()
    result = evaluation.backtest(matches, start, **options)
    if forecasts:
        write_bytes(forecasts, as_csv(result.records()))
    if plot:
        from scoregrid import plots

        plots.save_figure(plots.calibration_chart(result.calibration()), plot)
    if not calibration:
        show(result.summary(), style, _SCORES)
        if style != "table":
            return
        say("")
    show([asdict(chances) for chances in result.calibration()], style, _CALIBRATION)
