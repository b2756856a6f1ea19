"""fetch and field."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import bracket
from bracket.cli.app import Shown, command
from bracket.cli.options import EITHER_GENDER, ODDS, SEASON, only


@command(EITHER_GENDER)
def fetch(
    season: Annotated[int | None, typer.Option(metavar="YEAR", help="Default: this one.")] = None,
    kaggle: Annotated[
        bool, typer.Option("--kaggle", help="Kaggle's files instead; needs an account.")
    ] = False,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="ADDRESS", help="A mirror of the files. Also BRACKET_URL."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long a server may stay silent.")
    ] = 30,
    **settings: Any,
) -> Shown:
    """Download this season's games; later commands find them."""
    from bracket.report.tables import plain_view

    result = bracket.fetch(season, kaggle=kaggle, url=url, timeout=timeout, **settings)
    return Shown(result, plain_view(result))


@command(SEASON | only(ODDS, "model", "ratings"))
def field(
    file: Annotated[
        Path | None,
        typer.Argument(help="Pasted text or a field file. Default: the data's field, or a paste."),
    ] = None,
    semifinal: Annotated[
        str | None, typer.Option(metavar="A,B", help="Two regions or 1 seeds that would meet.")
    ] = None,
    project: Annotated[
        bool, typer.Option("--project", help="Project a field from today's ratings.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write a copy here.")
    ] = None,
    **settings: Any,
) -> Shown:
    """Check a field, and save it as the season's default."""
    from bracket.data.files import MAX_TYPED_BYTES, decode, read_text
    from bracket.forecast.prepare import holds_field
    from bracket.report.drawing import field_view

    text, source = None, "The pasted text"
    if file and str(file) != "-":
        text, source = read_text(file, MAX_TYPED_BYTES) or " ", str(file)
    elif not project and (file or not sys.stdin.isatty() or not holds_field(**settings)):
        if sys.stdin.isatty():
            end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
            print(f"Paste each region's name and lines like `1 Duke`, then {end}.", file=sys.stderr)
        text = decode(sys.stdin.buffer.read(MAX_TYPED_BYTES), source)
    result = bracket.make_field(
        text,
        source=source,
        semifinal=semifinal,
        ask=_ask,
        project=project,
        output=output,
        **settings,
    )
    return Shown(result, field_view(result.field))


def _ask(top_seeds: dict[str, str]) -> str:
    first, *others = (f"{team} ({region})" for region, team in top_seeds.items())
    print(f"Whom would {first} meet in the Final Four: {', '.join(others)}?", file=sys.stderr)
    return sys.stdin.readline().strip()
