"""train, backtest and the experiments."""

from pathlib import Path
from typing import Annotated, Any

import typer

import bracket
from bracket.cli.app import Shown, app, command
from bracket.cli.options import EITHER_GENDER, SEASON, Texts, group, only

GAMES = only(SEASON, "data") | EITHER_GENDER
HELD_OUT = GAMES | group(
    "Season",
    seasons=(str | None, None, "YEARS", "Such as 2015-2024. Default: the last ten finished."),
)
RECIPE = group(
    "Model",
    features=(Texts, [], "NAME", "Add a feature or a snapshot column.", "--feature"),
    weights=(
        Texts,
        [],
        "KIND=FACTOR",
        "Such as neutral=2, worst:10=150% or even=2@3-6.",
        "--weight",
    ),
)

experiment = typer.Typer(no_args_is_help=True, help="Test an idea on held-out seasons.")
app.add_typer(experiment, name="experiment")


@command(GAMES | only(SEASON, "as_of") | RECIPE)
def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ],
    through: Annotated[
        int | None,
        typer.Option(
            "--through", "--season", metavar="YEAR", help="The last season to learn from."
        ),
    ] = None,
    **settings: Any,
) -> Shown:
    """Train base and round models, for --model."""
    from bracket.report.lab import training_view

    result = bracket.train(output, through=through, **settings)
    return Shown(result, training_view(result))


@command(HELD_OUT | RECIPE)
def backtest(
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every game's forecast as CSV.")
    ] = None,
    **settings: Any,
) -> Shown:
    """Forecast past seasons from what was known before, and score that."""
    from bracket.report.lab import backtest_view

    result = bracket.backtest(predictions=predictions, **settings)
    return Shown(result, backtest_view(result))


@command(
    HELD_OUT
    | group(
        "Model",
        schemes=(Texts, [], "WEIGHTS", "Try this instead: worst:10=0,best:10=2.", "--scheme"),
    ),
    under=experiment,
)
def boosting(**settings: Any) -> Shown:
    """Compare ways of weighting the training games with no weighting."""
    from bracket.report.lab import boosting_view

    result = bracket.boosting_experiment(**settings)
    return Shown(result, boosting_view(result))


@command(
    HELD_OUT
    | group("Model", features=(Texts, [], "NAME", "Only these, in this order.", "--feature")),
    under=experiment,
)
def features(**settings: Any) -> Shown:
    """Held-out error as features are added one at a time."""
    from bracket.report.lab import features_view

    result = bracket.feature_experiment(**settings)
    return Shown(result, features_view(result))
