"""Season ratings."""

import numpy as np

from bracket.data.dataset import Dataset
from bracket.ratings.frozen import Snapshot, bundled_snapshot
from bracket.ratings.massey import Design

__all__ = ["PRIOR_SEASONS", "Snapshot", "bundled_snapshot", "snapshot"]

PRIOR_SEASONS = 4


def snapshot(data: Dataset, season: int, day: int) -> Snapshot:
    games = data.games[(data.games.season == season) & (data.games.day < day)]
    ids = data.team_ids(season)
    fits = []
    for sign in (-1, 1):
        values = games.home_score + sign * games.away_score
        gram, moments = Design.of(games, ids, sign).normal_equations(values[:, None])
        fits.append(np.linalg.solve(gram + np.diag([1.0] * len(ids) + [1e-6]), moments)[:, 0])
    margin, total = fits
    rating, scoring = margin[:-1], total[:-1] + total[-1] / 2
    columns = {
        "rating": rating,
        "scoring": scoring,
        "offence": (scoring + total[-1] / 2 + rating) / 2,
        "defence": (scoring + total[-1] / 2 - rating) / 2,
        "tempo": np.full(len(ids), np.nan),
        "schedule": np.zeros(len(ids)),
        "home_edge": np.full(len(ids), margin[-1]),
        "wins": np.bincount(np.searchsorted(ids, games.winner), minlength=len(ids)),
        "losses": np.bincount(np.searchsorted(ids, games.loser), minlength=len(ids)),
    }
    last = int(games.day[-1]) if len(games) else None
    home_court = np.nan if games.neutral.all() else float(margin[-1])
    return Snapshot(data.gender, season, day, last, home_court, ids, columns)
