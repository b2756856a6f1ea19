"""Which model may forecast from a given day."""

from pathlib import Path

from bracket.data.dataset import Dataset, Gender
from bracket.model.model import Model


def model_for(
    gender: Gender, season: int, day: int, data: Dataset | None, path: Path | None
) -> Model:
    return Model({"rating": 1.0, "home_court": 1.0}, 11.0, 0.25, "ratings difference")
