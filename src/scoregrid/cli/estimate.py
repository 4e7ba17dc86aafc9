"""`scoregrid estimate`."""

import click

from scoregrid.cli.console import ProgressLine
from scoregrid.cli.options import Inputs, format_option, takes_inputs
from scoregrid.cli.output import Columns, show
from scoregrid.evaluation.estimation import POLICIES, estimate_policy

_COLUMNS: Columns = {
    "policy": ("Policy", ""),
    "coefficient": ("Coefficient", ""),
    "estimate": ("Estimate", "+.3f"),
    "low": ("95% from", "+.3f"),
    "high": ("to", "+.3f"),
    "matches": ("Matches", ","),
}


@click.command()
@click.option(
    "--policy",
    type=click.Choice(POLICIES, case_sensitive=False),
    required=True,
    help="Whose coefficients to estimate.",
)
@format_option
@takes_inputs
def estimate(inputs: Inputs, policy: str, style: str) -> None:
    """Estimate a policy's coefficients from results.

    Derbies and relocations are those listed in --rules.

    \b
    Examples:
      scoregrid estimate E0_*.csv --policy derby --rules rules.toml
      scoregrid estimate E0_*.csv --policy motivation
    """
    show(
        estimate_policy(inputs.model(), policy, progress=ProgressLine()).records(), style, _COLUMNS
    )
