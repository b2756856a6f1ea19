"""From a path to a Dataset: a Kaggle folder or zip, fetched files, or a games file."""

import os
import zipfile
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from bracket import storage
from bracket.data import espn, kaggle_folder
from bracket.data.calendar import season_of
from bracket.data.dataset import Dataset, Gender
from bracket.data.files import File, open_zip, reading
from bracket.data.games_file import read_games_file
from bracket.errors import BracketError
from bracket.messages import note

FOLDER_DEPTH = 2
FETCH_RECORD = "fetched.json"


def data_path(given: Path | str | None) -> Path | None:
    """The given path, else `BRACKET_DATA`, else whatever `bracket fetch` brought last."""
    if named := given or os.environ.get("BRACKET_DATA"):
        return Path(named).expanduser()
    records = storage.user_folder().glob(f"*/{FETCH_RECORD}")
    return max((record.parent for record in records), key=_last_fetched, default=None)


def require_data(given: Path | str | None, purpose: str) -> Path:
    if (path := data_path(given)) is None:
        raise BracketError(f"{purpose} needs games. Run `bracket fetch`, or give --data.")
    return path


def holds_gender(path: Path, gender: Gender) -> bool:
    """Whether a folder or zip has games of that gender. A games file does not say."""
    return is_collection(path) and bool(_files_used(_listing(path), gender))


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def load_data(path: Path | str, gender: Gender, season: int | None = None) -> Dataset:
    """Read, check and cache one gender's games. `season` serves a games file without dates."""
    path = Path(path)
    if not path.exists():
        raise BracketError(f"{path} does not exist. Give a Kaggle folder or zip, or a games file.")
    if is_collection(path):
        files = _files_used(_listing(path), gender)
        if not files:
            raise BracketError(
                f"{path} has no {gender}'s games: neither Kaggle's "
                f"{gender[0].upper()}RegularSeasonCompactResults.csv nor a fetched schedule."
                + (" For the women's, add --women." if gender == "men" else "")
            )
        season = None
    else:
        files, season = {}, season or season_of(date.today())

    def read() -> Dataset:
        if season:
            return read_games_file(path, gender, season)
        reader = espn.read_espn if espn.seasons_in(files, gender) else kaggle_folder.read_kaggle
        return reader(files, gender)

    on_disk = [file for file in files.values() if isinstance(file, Path)] or [path]
    key = ("games", gender, season, storage.fingerprint(on_disk))
    data = storage.cached(key, read, Dataset.save, Dataset.load)
    for text in data.notes:
        note(text)
    return data


def _last_fetched(folder: Path) -> float:
    return (folder / FETCH_RECORD).stat().st_mtime


def _listing(path: Path) -> dict[str, File]:
    """Files by lower-case name; of two with one name, the nearer to the top."""
    if not path.is_dir():
        archive = open_zip(path)
        members = sorted(archive.namelist(), key=lambda name: -name.count("/"))
        return {name.rpartition("/")[2].lower(): zipfile.Path(archive, name) for name in members}
    with reading(path):
        levels = (sorted(path.glob("*/" * depth + "*.*")) for depth in range(FOLDER_DEPTH, -1, -1))
        return {file.name.lower(): file for level in levels for file in level}


def _files_used(files: Mapping[str, File], gender: Gender) -> dict[str, File]:
    names = [kaggle_folder.file_name(gender, table) for table in kaggle_folder.TABLES]
    if not any(name in files for name in names[:2]):
        seasons = espn.seasons_in(files, gender)
        names = [name(gender, s) for s in seasons for name in (espn.schedule_name, espn.box_name)]
    return {name: files[name] for name in names if name in files}
