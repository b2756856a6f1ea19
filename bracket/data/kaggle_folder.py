"""The files of Kaggle's March Machine Learning Mania."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bracket.data import game_rows
from bracket.data.calendar import LAST_SEASON
from bracket.data.dataset import Dataset, Gender
from bracket.data.files import File
from bracket.data.games import Games
from bracket.data.schools import school_names
from bracket.data.seeds import REGION_LETTERS, SEED_PATTERN, with_rounds
from bracket.data.sheets import Layout, Sheet, read_sheet
from bracket.errors import BracketError

RESULTS = [
    f"{stage}{detail}Results"
    for stage in ("RegularSeason", "NCAATourney")
    for detail in ("Compact", "Detailed")
]
TABLES = [*RESULTS, "Teams", "Seasons", "NCAATourneySeeds", "TeamConferences"]


def file_name(gender: Gender, table: str) -> str:
    return f"{gender[0]}{table}.csv".lower()


def read_kaggle(files: Mapping[str, File], gender: Gender) -> Dataset:
    """`files` are by lower-case name. Only one file of regular-season results is needed."""

    def rows(table: str, numbers: tuple[str, ...], texts: tuple[str, ...]) -> list[tuple]:
        if (file := files.get(file_name(gender, table))) is None:
            return []
        columns = (*numbers, *texts)
        sheet = read_sheet(file, Layout(dict.fromkeys(columns, ()), [columns]))
        parsed = [sheet.integers(column).tolist() for column in numbers]
        parsed += [sheet.parse(c, _seed if c == "Seed" else str, object) for c in texts]
        return list(zip(*parsed, strict=True))

    def by_season(table: str, column: str) -> dict[int, dict[int, str]]:
        found: dict[int, dict[int, str]] = defaultdict(dict)
        for season, team_id, value in rows(table, ("Season", "TeamID"), (column,)):
            found[season][team_id] = value
        return dict(found)

    notes: list[str] = []
    present = [file for table in RESULTS if (file := files.get(file_name(gender, table)))]
    games = _merge([_results(read_sheet(file, game_rows.LAYOUT), notes) for file in present])
    seeds = by_season("NCAATourneySeeds", "Seed")
    region_columns = tuple(f"Region{letter}" for letter in REGION_LETTERS)
    regions = {
        season: tuple(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name) for name in names)
        for season, *names in rows("Seasons", ("Season",), region_columns)
    }
    names = {i: f"Team {i}" for i in np.union1d(games.home, games.away).tolist()}
    names |= dict(rows("Teams", ("TeamID",), ("TeamName",))) | school_names(gender)
    return Dataset.of(
        gender,
        with_rounds(games, seeds),
        names,
        conferences=by_season("TeamConferences", "ConfAbbrev"),
        seeds=seeds,
        regions=regions,
        notes=tuple(notes),
    )


def _seed(text: str) -> str:
    if not re.fullmatch(SEED_PATTERN, text.capitalize()):
        raise ValueError("is not like W01 or X16a")
    return text.capitalize()


def _results(sheet: Sheet, notes: list[str]) -> Games:
    if "season" not in sheet or "day_number" not in sheet:
        raise BracketError(f"{sheet.source} lacks Kaggle's Season and DayNum columns.")
    sheet = game_rows.played_rows(sheet, notes)
    ids = np.array([sheet.integers(side) for side in game_rows.sides(sheet)])
    return game_rows.read_rows(sheet, ids, LAST_SEASON).distinct(notes)


def _merge(parts: list[Games]) -> Games:
    """Each game once: as its first file has it, with the box score of its last."""
    games = Games.join(parts)
    keys = np.ravel_multi_index(
        [column - column.min(initial=0) for column in (games.season, games.day)]
        + list(np.unique([games.winner, games.loser], return_inverse=True)[1].reshape(2, -1)),
        (LAST_SEASON, 1_000, 100_000, 100_000),
    )
    first = np.unique(keys, return_index=True)[1]
    last = len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1]
    same_sides = (games.home[first] == games.home[last])[:, None, None]
    return replace(games[first], box=np.where(same_sides, games.box[last], games.box[last, ::-1]))
