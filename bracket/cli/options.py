"""Options that several commands share, each declared once as (annotation, default)."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

Options = dict[str, tuple[Any, Any]]


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def group(panel: str | None, **options: tuple[Any, ...]) -> Options:
    """Each option is (type, default, metavar, help, *flags)."""
    return {
        name: (
            Annotated[
                kind,
                typer.Option(*flags, metavar=metavar, help=text, rich_help_panel=panel),
            ],
            default,
        )
        for name, (kind, default, metavar, text, *flags) in options.items()
    }


def only(options: Options, *names: str) -> Options:
    return {name: options[name] for name in names}


def whole_number(text: str) -> int:
    """Also `1e6` and `1,000,000`."""
    try:
        number = float(str(text).replace(",", ""))
        if number == int(number):
            return int(number)
    except (ValueError, OverflowError):
        pass
    raise typer.BadParameter(f'"{text}" is not a whole number.')


def count_option(*flags: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, parser=whole_number, metavar="N", help=help, rich_help_panel=panel)


File = Path | None
Texts = list[str] | None
FieldName = Annotated[
    str | None,
    typer.Argument(
        metavar="FIELD",
        help="A field file, or men-2026, women-2026 or example-76. Default: the season's field.",
    ),
]

SEASON = group(
    "Season",
    data=(File, None, "PATH", "A Kaggle folder or zip, or a games file. Also BRACKET_DATA."),
    season=(int | None, None, "YEAR", "The year of the tournament. Default: the data's last."),
    women=(bool, False, None, "The women's tournament.", "--women/--men"),
    as_of=(str | None, None, "DATE", "Use only the games before this date."),
)
EITHER_GENDER = group(
    "Season",
    women=(bool | None, None, None, "Only one tournament. Default: both.", "--women/--men"),
)
ODDS = group(
    "Odds",
    model=(File, None, "FILE", "A model from `bracket train`."),
    ratings=(File, None, "FILE", "A Torvik, Massey or KenPom export, or team,rating."),
    submission=(File, None, "FILE", "Take the odds from a Kaggle submission."),
    blend=(Texts, None, "FILE=SHARE", "Mix in a submission or ratings file."),
    adjust=(Texts, None, "TEAM=POINTS", 'Move a rating: "Duke=-3".'),
    lines=(File, None, "FILE", "Set games from spreads: team,opponent,spread."),
)
RESULTS = group(
    "Results",
    results=(File, None, "FILE", "Results so far: winner,loser and perhaps scores."),
    what_if=(Texts, None, "GAME", 'Suppose a result: "Duke>Houston".'),
)
SAMPLING = group(
    "Simulation",
    form=(bool, True, None, "Let a team's form follow it through the tournament."),
    random_seed=(int, 0, "N", "Another seed gives other simulations."),
    threads=(int | None, None, "N", "Default: all cores. The answer is the same."),
)
FORECAST = SEASON | ODDS | RESULTS | SAMPLING
OUTPUT = group(
    "Output",
    format=(Format | None, None, "table|csv|json", "Default: table, or as the ending of -o says."),
    output=(File, None, "FILE", "Write to a file.", "--output", "-o"),
)
