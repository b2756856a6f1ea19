"""Made-up seasons whose true strengths are known."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from bracket.data.dataset import Dataset
from bracket.data.games import BOX_STATS, REGULAR, Games
from bracket.data.seeds import SEED_ORDER

IDS = np.arange(1101, 1181)
SEASONS = range(2011, 2018)
HOME_COURT, LUCK_SD, OTHER_SD = 3.5, 7.0, 7.5  # luck shows in the box score's threes


@cache
def league() -> tuple[Dataset, dict[int, np.ndarray]]:
    """Eighty teams with box scores and tournaments, and their strengths by season."""
    random = np.random.default_rng(1)
    strength, truth, parts, seeds = random.normal(0, 9, len(IDS)), {}, [], {}
    for season in SEASONS:
        strength = 0.88 * strength + random.normal(0, 4.3, len(IDS))
        truth[season] = strength - strength.mean()
        for day in range(4, 132, 4):
            home, away = random.permutation(len(IDS)).reshape(2, -1)
            neutral = random.random(len(home)) < 0.15
            parts.append(_play(random, strength, season, day, home, away, neutral, REGULAR))
        ranked = np.argsort(-strength + random.normal(0, 2, len(IDS)))[:64].reshape(16, 4)
        alive = np.array([ranked[seed - 1, region] for region in range(4) for seed in SEED_ORDER])
        names = [f"{region}{seed:02}" for region in "WXYZ" for seed in SEED_ORDER]
        seeds[season] = dict(zip(IDS[alive].tolist(), names, strict=True))
        for number in range(1, 7):
            day, sides = 134 + 3 * number, (alive[::2], alive[1::2])
            parts.append(_play(random, strength, season, day, *sides, True, number))
            alive = parts[-1].winner - IDS[0]
    conferences = {season: {int(i): f"c{i % 8}" for i in IDS} for season in SEASONS}
    names = {int(i): f"Team {i}" for i in IDS}
    return Dataset("men", Games.join(parts), names, conferences=conferences, seeds=seeds), truth


def _play(random, strength, season, day, home, away, neutral, number):
    lead = strength[home] - strength[away] + HOME_COURT * (1 - np.asarray(neutral))
    threes = np.clip(np.round(random.normal(7, LUCK_SD / 3 / 2**0.5, (len(home), 2))), 0, 20)
    rest = random.normal(50, OTHER_SD / 2**0.5, (len(home), 2)) + np.outer(lead, [0.5, -0.5])
    score = np.round(rest) + 3 * threes
    level = score[:, 0] == score[:, 1]
    score[level, random.integers(2, size=level.sum())] += 1
    box = random.poisson(10, (len(home), 2, len(BOX_STATS))).astype(float)
    for stat, value in {"FGM3": threes, "FGA3": 21, "FGM": threes + 18, "FGA": 58}.items():
        box[:, :, BOX_STATS.index(stat)] = value
    return Games.build(
        season=season,
        day=day,
        home=IDS[home],
        away=IDS[away],
        home_score=score[:, 0],
        away_score=score[:, 1],
        neutral=neutral,
        round=number,
        box=box,
    )


def changed(data: Dataset, **columns) -> Dataset:
    return replace(data, games=replace(data.games, **columns))


def without_boxes(data: Dataset) -> Dataset:
    return changed(data, box=data.games.box * np.nan)


def small_games(results, **columns) -> Games:
    """From (home, away, home margin)."""
    home, away, margin = np.transpose(results)
    scores = {"home_score": 60 + margin, "away_score": 60}
    return Games.build(**{"season": 2027, "day": 0, "home": home, "away": away} | scores | columns)


def write_kaggle(data: Dataset, folder) -> None:
    """Scores, seeds and conferences in Kaggle's men's files."""
    games, home_won = data.games, data.games.margin > 0
    results = pd.DataFrame(
        {
            "Season": games.season,
            "DayNum": games.day,
            "WTeamID": games.winner,
            "WScore": np.maximum(games.home_score, games.away_score),
            "LTeamID": games.loser,
            "LScore": np.minimum(games.home_score, games.away_score),
            "WLoc": np.select([games.neutral, home_won], ["N", "H"], "A"),
            "NumOT": 0,
        }
    )
    tables = {
        "RegularSeasonCompactResults": results[games.round == REGULAR],
        "NCAATourneyCompactResults": results[games.round != REGULAR],
        "Teams": pd.DataFrame(data.names.items(), columns=["TeamID", "TeamName"]),
    }
    for name, column, by_season in (
        ("NCAATourneySeeds", "Seed", data.seeds),
        ("TeamConferences", "ConfAbbrev", data.conferences),
    ):
        rows = [(season, *item) for season, teams in by_season.items() for item in teams.items()]
        tables[name] = pd.DataFrame(rows, columns=["Season", "TeamID", column])
    for name, table in tables.items():
        table.to_csv(folder / f"M{name}.csv", index=False)
