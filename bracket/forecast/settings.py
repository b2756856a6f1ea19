"""What a user can say about which tournament to forecast, and how."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from bracket.data import values
from bracket.data.calendar import FIRST_SEASON, LAST_SEASON
from bracket.errors import BracketError

PathLike = Path | str
Seasons = str | int | Iterable[int] | None


@dataclass(frozen=True)
class Settings:
    """The keywords that the public functions share. Each is also an option of the commands."""

    field: PathLike | None = None  # a file or a bundled name
    data: PathLike | None = None
    season: int | None = None
    women: bool = False
    as_of: date | str | None = None  # only games before this date count
    model: PathLike | None = None
    ratings: PathLike | None = None
    submission: PathLike | None = None
    results: PathLike | None = None
    lines: PathLike | None = None
    adjust: Sequence[str] = ()  # "Duke=-3"
    blend: Sequence[str] = ()  # "other.csv=0.5"
    what_if: Sequence[str] = ()  # "Duke>Houston"
    form: bool = True

    def __post_init__(self) -> None:
        for name in ("adjust", "blend", "what_if"):
            object.__setattr__(self, name, as_texts(getattr(self, name)))
        if self.season is not None and self.season not in range(FIRST_SEASON + 1, LAST_SEASON):
            raise BracketError(f"--season is the year of the tournament, not {self.season!r}.")
        chosen = [name for name in ("model", "ratings", "submission") if getattr(self, name)]
        if len(chosen) > 1:
            raise BracketError(f"Give --{chosen[0]} or --{chosen[1]}, not both; --blend mixes.")

    @property
    def cutoff(self) -> date | None:
        if self.as_of is None:
            return None
        text = str(self.as_of)
        try:
            return values.date_parser([text])(text)
        except ValueError as error:
            raise BracketError(f'--as-of "{text[:60]}" {error}.') from None


def as_path(given: PathLike) -> Path:
    return Path(given).expanduser()


def as_texts(given: Sequence[str] | None) -> tuple[str, ...]:
    """A repeatable option, given as one text, several or none."""
    texts = given or ()
    return (texts,) if isinstance(texts, str) else tuple(texts)


def parse_seasons(seasons: str | int | Iterable[int]) -> list[int]:
    text = str(seasons) if isinstance(seasons, str | int) else ",".join(map(str, seasons))
    found: set[int] = set()
    for part in text.replace(" ", "").split(","):
        match = re.fullmatch(r"(\d{4})(?:[-–](\d{4}))?", part)
        years = range(int(match[1]), int(match[2] or match[1]) + 1) if match else ()
        if not years:
            raise BracketError(f'--seasons takes 2024, 2015-2024 or 2019,2021, not "{text[:60]}".')
        found.update(years)
    return sorted(found)


def split_number(text: str, option: str, example: str) -> tuple[str, float]:
    """`Duke=-3` as the name and the number."""
    name, _, amount = text.rpartition("=")
    try:
        if name.strip() and not values.is_blank(amount):
            return name.strip(), values.number(amount)
    except ValueError:
        pass
    raise BracketError(f'{option} takes a value such as "{example}", not "{text[:60]}".')
