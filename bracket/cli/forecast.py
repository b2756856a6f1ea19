"""simulate, upsets, ratings, predict and result."""

from typing import Annotated, Any, Literal

import typer

import bracket
from bracket.cli.app import Shown, command
from bracket.cli.options import FORECAST, ODDS, SEASON, FieldName, count_option, group, only

PLAY = FORECAST | group(
    "Simulation", exact=(bool, False, None, "No sampling; implies --no-form.", "--exact")
)
PLAY["runs"] = (
    Annotated[int, count_option("--runs", "-n", help="Tournaments to play.", panel="Simulation")],
    1_000_000,
)
Region = Annotated[str | None, typer.Option(metavar="NAME", help="Show one region only.")]


@command(PLAY)
def simulate(
    field: FieldName = None,
    region: Region = None,
    sort: Annotated[
        str, typer.Option(metavar="BY", help="seed, region, team, or a round such as final_4.")
    ] = "champion",
    **settings: Any,
) -> Shown:
    """Each team's chance to reach each round."""
    from bracket.report.tables import advancement_view

    result = bracket.simulate(field, region=region, sort=sort, **settings)
    return Shown(result, advancement_view(result))


@command(PLAY)
def upsets(
    field: FieldName = None,
    round: Annotated[
        str | None, typer.Option(metavar="R", help="One round: 1 to 6, or a name such as sweet_16.")
    ] = None,
    region: Region = None,
    **settings: Any,
) -> Shown:
    """The underdog's chance in each first-round game and the likely later ones."""
    from bracket.report.tables import upsets_view

    result = bracket.upsets(field, round=round, region=region, **settings)
    return Shown(result, upsets_view(result))


@command(SEASON | only(ODDS, "model", "ratings", "adjust"))
def ratings(
    method: Annotated[
        Literal["season", "massey"],
        typer.Option(metavar="season|massey", help="The model's ratings, or plain least squares."),
    ] = "season",
    home_court: Annotated[bool, typer.Option(help="Fit home court (plain Massey).")] = True,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Show only so many in the table.")
    ] = None,
    **settings: Any,
) -> Shown:
    """Every team's rating, in points per game."""
    from bracket.report.tables import ratings_view

    result = bracket.rate(method=method, home_court=home_court, **settings)
    return Shown(result, ratings_view(result, top))


@command(SEASON | ODDS)
def predict(
    team: Annotated[str, typer.Argument(help="A name or a Kaggle id.")],
    opponent: Annotated[str, typer.Argument(help="Likewise.")],
    site: Annotated[
        Literal["home", "away", "neutral"],
        typer.Option(metavar="home|away|neutral", help="For the first team."),
    ] = "neutral",
    round: Annotated[
        str | None, typer.Option(metavar="R", help="Use a tournament round's model: 1 to 6.")
    ] = None,
    **settings: Any,
) -> Shown:
    """Margin, score and chance for one game."""
    from bracket.report.tables import prediction_view

    result = bracket.predict(team, opponent, site=site, round=round, **settings)
    return Shown(result, prediction_view(result))


@command(only(SEASON, "data", "season", "women"))
def result(
    games: Annotated[
        list[str] | None, typer.Argument(help='Each as "Duke>Siena", in quotes. None: list them.')
    ] = None,
    score: Annotated[
        str | None, typer.Option(metavar="80-65", help="With the score, ratings move too.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take these results back.")] = False,
    field: Annotated[
        str | None, typer.Option("--field", metavar="FIELD", help="Default: the season's field.")
    ] = None,
    **settings: Any,
) -> Shown:
    """Record a result for all later commands, before any feed has it."""
    from bracket.report.tables import plain_view

    kept = bracket.record_result(*games or (), field=field, score=score, undo=undo, **settings)
    return Shown(kept, plain_view(kept))
