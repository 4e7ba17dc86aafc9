"""`scoregrid ratings`."""

import math

import click

from scoregrid.cli.options import Inputs, format_option, plot_option, takes_inputs
from scoregrid.cli.output import Columns, say, show

_COLUMNS: Columns = {
    "team": ("Team", ""),
    "overall": ("Overall", "+.3f"),
    "overall_sd": ("±", ".3f"),
    "attack": ("Attack", "+.3f"),
    "attack_sd": ("±", ".3f"),
    "defence": ("Defence", "+.3f"),
    "defence_sd": ("±", ".3f"),
}


@click.command()
@plot_option("the ratings with their intervals")
@format_option
@takes_inputs
def ratings(inputs: Inputs, plot: str | None, style: str) -> None:
    """Rate the current clubs, best first.

    Ratings add to log scoring rates: zero is average and higher is better. ± is one standard
    deviation.

    \b
    Examples:
      scoregrid ratings E0.csv
      scoregrid ratings 2023.csv 2024.csv --as-of 2024-01-01 --plot ratings.png
    """
    inputs.check_outputs(plot)
    model = inputs.model()
    rated = model.ratings()
    if plot:
        from scoregrid import plots

        plots.save_figure(plots.ratings_chart(rated), plot)
    show(rated.records(), style, _COLUMNS)
    if style == "table":
        say(
            f"\nOn {model.date}: baseline {math.exp(rated.intercept):.2f} goals, "
            f"home advantage {rated.home_advantage:+.3f}, rho {model.rho:+.3f}."
        )
