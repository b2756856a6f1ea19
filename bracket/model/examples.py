"""Played games, each beside the ratings that were known before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bracket.data.calendar import TOURNAMENT_EVE
from bracket.data.dataset import Dataset
from bracket.data.games import REGULAR, Games
from bracket.messages import track
from bracket.model.features import Matchups
from bracket.ratings.season import mornings


@dataclass(frozen=True, eq=False)
class Examples:
    games: Games
    matchups: Matchups  # the team is the game's `home`
    seeds: np.ndarray  # (games, 2): home, then away; 0 outside the tournament

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(self.games[rows], self.matchups[rows], self.seeds[rows])


def forecast_days(games: Games) -> np.ndarray:
    """A game is forecast on its own morning, and the whole tournament on its eve."""
    return np.where(games.round == REGULAR, games.day, np.minimum(games.day, TOURNAMENT_EVE))


def examples_of(data: Dataset, seasons: Sequence[int]) -> Examples:
    parts = []
    for season in track(seasons, f"Rating the {data.gender}'s seasons", len(seasons)):
        rows = np.flatnonzero(data.games.season == season)
        games = data.games[rows]
        days = forecast_days(games)
        for morning in mornings(data, season, set(days.tolist())):
            today = days == morning.day
            parts.append((rows[today], *map(morning.side, (games.home[today], games.away[today]))))
    taken, homes, aways = zip(*parts, strict=True)
    games = data.games[np.concatenate(taken)]
    home, away = (
        {name: np.concatenate([side[name] for side in sides]) for name in sides[0]}
        for sides in (homes, aways)
    )
    seeds, site = _seeds(data, games), games.site
    if data.gender == "women":  # Kaggle marks no hosts in 2015, the top four seeds' first year
        unmarked = (games.season == 2015) & np.isin(games.round, (1, 2)) & games.neutral
        site[unmarked] = (seeds[unmarked] <= 4) @ [1, -1]
    return Examples(games, Matchups(home, away, site), seeds)


def _seeds(data: Dataset, games: Games) -> np.ndarray:
    seeds = np.zeros((len(games), 2), int)
    for row in np.flatnonzero(games.round != REGULAR):
        field = data.seeds.get(games.season[row], {})
        seeds[row] = [int(field.get(side[row], "W00")[1:3]) for side in (games.home, games.away)]
    return seeds
