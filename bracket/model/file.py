"""The model file: plain JSON with a version, holding a model for each gender."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from bracket import storage
from bracket.data.calendar import FIRST_SEASON, LAST_SEASON
from bracket.data.dataset import GENDERS, Gender
from bracket.data.files import reading
from bracket.errors import BracketError, check_range
from bracket.model.linear import Linear
from bracket.model.model import MAX_FORM, ROUNDS, SPREAD_LIMITS, Model, Stage
from bracket.model.trees import CONTEXT, Trees

FORMAT, VERSION = "bracket-model", 1
MAX_BYTES = 20_000_000
BUNDLED = storage.BUNDLE / "model.json"


def save_models(models: Mapping[Gender, Model], path: Path | str) -> None:
    record = {"format": FORMAT, "version": VERSION} | {
        gender: {
            "trained_to": model.trained_to,
            "form": model.form,
            "features": model.features,
            "base": _stage_record(model.base),
            "rounds": {number: _stage_record(stage) for number, stage in model.rounds.items()},
        }
        for gender, model in models.items()
    }
    storage.write_text(path, json.dumps(record, separators=(",", ":"), allow_nan=False) + "\n")


def load_model(path: Path | str, gender: Gender, name: str = "model") -> Model:
    path = Path(path).expanduser()
    with reading(path), path.open("rb") as file:
        text = file.read(MAX_BYTES)
    try:
        record = json.loads(text)
        if record["format"] != FORMAT:
            raise ValueError("it is of another format")
        newer = record["version"] > VERSION
        model = _model(record[gender], name) if gender in record and not newer else None
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise BracketError(
            f"{path} is not a usable model file ({reason}). Write one with `bracket train -o`."
        ) from error
    if newer:
        raise BracketError(f"{path} is a version {record['version']} model file. Upgrade bracket.")
    if model is None:
        others = "".join(f" It has the {other}'s." for other in GENDERS if other in record)
        raise BracketError(f"{path} has no {gender}'s model.{others} Train on {gender}'s games.")
    return model


def _stage_record(stage: Stage) -> dict[str, Any]:
    linear = {name: values.tolist() for name, values in vars(stage.linear).items()}
    trees = stage.trees and {name: values.tolist() for name, values in vars(stage.trees).items()}
    return linear | {"spread": stage.spread, "kept": stage.kept, "trees": trees}


def _model(record: dict[str, Any], name: str) -> Model:
    features = tuple(record["features"])
    if not features or not all(isinstance(feature, str) for feature in features):
        raise ValueError("features must be names")
    season, day = map(int, record["trained_to"])
    check_range("the season", season, FIRST_SEASON, LAST_SEASON)
    check_range("the day", day, -366, 366)
    check_range("form", record["form"], 0, MAX_FORM)
    rounds = {int(number): _stage(s, len(features)) for number, s in record["rounds"].items()}
    if not set(rounds) <= set(ROUNDS):
        raise ValueError("rounds must be 1 to 6")
    base = _stage(record["base"], len(features))
    return Model(features, base, rounds, record["form"], (season, day), name)


def _stage(record: dict[str, Any], features: int) -> Stage:
    check_range("spread", record["spread"], *SPREAD_LIMITS)
    check_range("kept", record["kept"], 0, 1)
    linear = Linear(_numbers(record, "scores", features), _numbers(record, "box", features))
    trees = _trees(record["trees"], 1 + features + len(CONTEXT)) if record["trees"] else None
    return Stage(linear, record["spread"], trees, record["kept"])


def _trees(record: dict[str, Any], inputs: int) -> Trees:
    count, leaves = len(record["leaf"]), len(record["leaf"][0])
    which = _numbers(record, "input", count, leaves - 1)
    if leaves.bit_count() != 1 or not np.isin(which, range(inputs)).all():
        raise ValueError("a tree is damaged")
    threshold = _numbers(record, "threshold", count, leaves - 1)
    return Trees(which.astype(int), threshold, _numbers(record, "leaf", count, leaves))


def _numbers(record: dict[str, Any], key: str, *shape: int) -> np.ndarray:
    values = np.array(record[key], float)
    if values.shape != shape or not np.isfinite(values).all():
        raise ValueError(f"{key!r} must hold {' by '.join(map(str, shape))} numbers")
    return values
