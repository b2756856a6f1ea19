"""Rebuild the bundled model and Selection Sunday ratings: `rebuild_model.py KAGGLE_FOLDER`."""

import argparse
from pathlib import Path

from bracket.data.calendar import TOURNAMENT_EVE
from bracket.data.dataset import GENDERS
from bracket.data.sources import load_data
from bracket.model.examples import examples_of
from bracket.model.file import BUNDLED, save_models
from bracket.model.fitting import fit, training_seasons
from bracket.ratings.frozen import bundled_path
from bracket.ratings.season import snapshot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="Kaggle's folder or zip")
    parser.add_argument("--through", type=int, default=2024, help="the last season to train on")
    parser.add_argument("--season", type=int, default=2026, help="the season of the ratings")
    options = parser.parse_args()
    models = {}
    for gender in GENDERS:
        data = load_data(options.data, gender)
        models[gender] = fit(examples_of(data, training_seasons(data, options.through)))
        snapshot(data, options.season, TOURNAMENT_EVE).save(bundled_path(gender, options.season))
    save_models(models, BUNDLED)


if __name__ == "__main__":
    main()
