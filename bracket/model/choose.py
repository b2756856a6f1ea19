"""Which model may forecast from a given day."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bracket import storage
from bracket.data.dataset import Dataset, Gender
from bracket.errors import BracketError
from bracket.messages import note
from bracket.model.examples import examples_of
from bracket.model.file import BUNDLED, load_model, save_models
from bracket.model.fitting import fit, training_seasons
from bracket.model.linear import Linear
from bracket.model.model import Model, Stage
from bracket.ratings.massey import massey
from bracket.ratings.season import PRIOR_SEASONS, digest

USUAL_SPREAD = 11.0
SPREAD_PRIOR_GAMES = 3


def model_for(
    gender: Gender, season: int, day: int, data: Dataset | None, path: Path | None
) -> Model:
    """The user's file, else the bundled model, else one trained on the seasons before."""
    other_league = data is not None and not data.division_one
    if path and other_league:
        raise BracketError(
            "A trained model is for Division I games, not another league's. Leave out --model."
        )
    if path:
        model = load_model(path, gender, f"model in {Path(path).name}")
        model.check_day(season, day)
        return model
    if not other_league:
        model = load_model(BUNDLED, gender, "bundled model")
        if model.may_forecast(season, day):
            return model
        if data and (seasons := training_seasons(data, season - 1)):
            return _trained(data, seasons)
    return plain_model(_spread(data, season, day) if data else USUAL_SPREAD)


def plain_model(spread: float) -> Model:
    """The margin is the difference in rating, plus home court."""
    base = Stage(Linear(np.ones(2), np.zeros(2)), spread)
    return Model(("rating", "home_court"), base, name="plain ratings difference (no trained model)")


def _trained(data: Dataset, seasons: list[int]) -> Model:
    def train() -> Model:
        note(f"The bundled model is too new: training one on {seasons[0]}-{seasons[-1]}, once.")
        return fit(examples_of(data, seasons))

    used = range(seasons[0] - PRIOR_SEASONS, seasons[-1] + 1)
    model = storage.cached(
        ("model", seasons, digest(data, used)),
        train,
        lambda trained, path: save_models({data.gender: trained}, path),
        lambda path: load_model(path, data.gender),
    )
    return replace(model, name="model of earlier seasons")


def _spread(data: Dataset, season: int, day: int) -> float:
    """The error to expect of least-squares ratings in this league, from its latest games.

    That is the residual variance, drawn towards that of the margins themselves while games are
    few, times 1 + teams / games for the error in the ratings.
    """
    games = data.games.before(season, day)
    if not len(games):
        return USUAL_SPREAD
    games = games[games.season == games.season[-1]]
    fitted = massey(games)
    terms = len(fitted.team_ids) - fitted.group.max()
    squares = len(games) * fitted.mean_square_error + SPREAD_PRIOR_GAMES * np.mean(
        games.margin**2.0
    )
    variance = squares / (max(len(games) - terms, 0) + SPREAD_PRIOR_GAMES)
    return float(np.sqrt(variance * (1 + min(terms / len(games), 1))))
