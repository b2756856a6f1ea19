"""Snapshots of a season. The ratings are handed only games from before the snapshot's day."""

import hashlib
from collections.abc import Iterable, Iterator

import numpy as np

from bracket import storage
from bracket.data.dataset import Dataset
from bracket.errors import BracketError
from bracket.ratings.frozen import Snapshot, bundled_snapshot
from bracket.ratings.other_league import league_columns
from bracket.ratings.prior import PRIOR_SEASONS
from bracket.ratings.tracker import Tracker

__all__ = ["PRIOR_SEASONS", "Snapshot", "bundled_snapshot", "digest", "mornings", "snapshot"]


def snapshot(data: Dataset, season: int, day: int) -> Snapshot:
    """Every team's ratings from the games strictly before `day`."""
    key = ("snapshot", season, day, digest(data, range(season - PRIOR_SEASONS, season + 1)))
    return storage.cached(
        key, lambda: next(mornings(data, season, [day])), Snapshot.save, Snapshot.load
    )


def digest(data: Dataset, seasons: range) -> str:
    """Changes with anything that ratings take from these seasons."""
    tables = [(data.conferences.get(season), data.seeds.get(season)) for season in seasons]
    bundle = storage.fingerprint(storage.BUNDLE.glob("ratings-*"))
    found = hashlib.sha256(repr((data.gender, data.division_one, tables, bundle)).encode())
    rows = slice(*np.searchsorted(data.games.season, [seasons.start, seasons.stop]))
    for values in data.games.arrays().values():
        found.update(np.ascontiguousarray(values[rows]).data)
    return found.hexdigest()


def mornings(data: Dataset, season: int, days: Iterable[int]) -> Iterator[Snapshot]:
    """The snapshot of each day, in order of day, in one pass over the season."""
    team_ids = data.team_ids(season)
    if not len(team_ids):
        raise BracketError(f"The data has no {season} {data.gender}'s games. Try another --season.")
    games = data.games[data.games.season == season]
    tracker = Tracker(data, season) if data.division_one else None
    played = 0
    for day in sorted(days):
        known = int(np.searchsorted(games.day, day))
        if tracker:
            tracker.play(games[played:known])
            columns = tracker.columns()
        else:
            last_season = data.games[data.games.season == season - 1]
            columns = league_columns(games[:known], last_season, team_ids)
        played = known
        columns["pace"] = columns["scoring"] - columns["scoring"].mean()
        columns["offence"] = (columns["scoring"] + columns["rating"]) / 2
        columns["defence"] = (columns["scoring"] - columns["rating"]) / 2
        last_game_day = int(games.day[known - 1]) if known else None
        home_court = np.nan if games.neutral[:known].all() else columns["league_home"][0]
        yield Snapshot(data.gender, season, day, last_game_day, home_court, team_ids, columns)
