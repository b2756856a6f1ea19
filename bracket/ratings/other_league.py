"""Ratings that assume nothing of the league: no scale of scores, and no usual home court."""

import numpy as np

from bracket.data.games import Games
from bracket.ratings.massey import Design

LAST_SEASON_KEPT = 0.7
PRIOR_GAMES = 0.5  # the weight of a team's prior, against its games
HOME_COURT_GAMES = 2


def league_columns(games: Games, last_season: Games, team_ids: np.ndarray) -> dict[str, np.ndarray]:
    """Massey's ratings, drawn a little towards last season's or else towards the average."""
    everyone = np.union1d(team_ids, [last_season.home, last_season.away])
    fit, scoring = np.zeros((2, len(everyone) + 1))
    for played in (last_season, games):
        fit[:-1] *= LAST_SEASON_KEPT
        scoring[:-1] *= LAST_SEASON_KEPT
        margins, totals = (Design.of(played, everyone, sign) for sign in (-1, 1))
        if len(played):
            fit += margins.solve(played.margin - margins @ fit, PRIOR_GAMES, HOME_COURT_GAMES)
            surprise = played.home_score + played.away_score - totals @ scoring
            scoring += totals.solve(surprise, PRIOR_GAMES, 1e-9)
    rows, won = np.searchsorted(everyone, team_ids), games.margin > 0
    wins, losses = margins.by_team(won, ~won)[rows], margins.by_team(~won, won)[rows]
    fit[:-1] -= fit[rows].mean()
    faced = margins.by_team(fit[margins.away], fit[margins.home])[rows]
    return {
        "rating": fit[rows],
        "scoring": scoring[rows] + scoring[rows].mean() + scoring[-1],
        "tempo": np.full(len(rows), np.nan),
        "wins": wins,
        "losses": losses,
        "schedule": faced / np.maximum(wins + losses, 1),
        "league_home": np.full(len(rows), fit[-1]),
        "box_share": np.zeros(len(rows)),
    }
