"""The numbers in a game that teams are rated on. Those from a missing box score are NaN."""

import numpy as np

from bracket.data.games import BOX_STATS, Games

OVERTIME_SHARE = 0.6  # of the margin: the game was level after regulation
MINUTES, OVERTIME_MINUTES = 40, 5
BLOWOUT = 25  # points at which `damped` flattens
USUAL_TOTAL, USUAL_POSSESSIONS = 135, 68
USUAL_TWO, USUAL_THREE, USUAL_FREE_THROW = 0.47, 0.33, 0.69
TRIPS_PER_FREE_THROW = 0.475


def margin(games: Games) -> np.ndarray:
    return games.margin * np.where(games.overtimes > 0, OVERTIME_SHARE, 1)


def total(games: Games) -> np.ndarray:
    return (games.home_score + games.away_score) * _regulation_share(games)


def score_differences(games: Games) -> dict[str, np.ndarray]:
    """The home side's lead, told in several ways."""
    return {
        "rating": margin(games),
        "damped": BLOWOUT * np.tanh(games.margin / BLOWOUT),
        "winning": np.sign(games.margin),
        "point_share": games.margin / (games.home_score + games.away_score) * USUAL_TOTAL,
    }


def box_differences(games: Games) -> dict[str, np.ndarray]:
    """The home side's figure less the away side's."""
    sides = _sides(games)
    efficiency = games.margin / _possessions(games) * USUAL_POSSESSIONS
    return {"efficiency": efficiency} | {name: v[:, 0] - v[:, 1] for name, v in sides.items()}


def box_sums(games: Games) -> dict[str, np.ndarray]:
    """Both sides together. With the difference, a sum tells offence from defence."""
    sums = {f"{name}_both": values.sum(axis=1) for name, values in _sides(games).items()}
    return {"tempo": _possessions(games) * _regulation_share(games)} | sums


def _sides(games: Games) -> dict[str, np.ndarray]:
    """Shape (games, 2). Shooting is in points above what the attempts usually bring."""
    box = _box(games)
    return {
        "twos": 2 * (box["FGM"] - box["FGM3"] - USUAL_TWO * (box["FGA"] - box["FGA3"])),
        "threes": 3 * (box["FGM3"] - USUAL_THREE * box["FGA3"]),
        "free_throws": box["FTM"] - USUAL_FREE_THROW * box["FTA"],
        "fouls_drawn": box["FTA"],
        "rebounds": box["OR"],
        "turnovers": box["TO"],
        "steals": box["Stl"],
        "blocks": box["Blk"],
        "assists": box["Ast"],
    }


def _box(games: Games) -> dict[str, np.ndarray]:
    return dict(zip(BOX_STATS, np.moveaxis(games.box.astype(float), 2, 0), strict=True))


def _possessions(games: Games) -> np.ndarray:
    box = _box(games)
    used = (box["FGA"] - box["OR"] + box["TO"] + TRIPS_PER_FREE_THROW * box["FTA"]).mean(axis=1)
    return np.where(used > 0, used, np.nan)


def _regulation_share(games: Games) -> np.ndarray:
    return MINUTES / (MINUTES + OVERTIME_MINUTES * games.overtimes)
