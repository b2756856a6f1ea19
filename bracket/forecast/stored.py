"""Fields that the package bundles, and the fields and results that a user has saved."""

from datetime import date
from pathlib import Path

from bracket import storage
from bracket.data.calendar import season_of
from bracket.data.dataset import Gender
from bracket.errors import BracketError


def saved_field(gender: Gender, season: int) -> Path:
    return storage.user_folder() / "fields" / f"{gender}-{season}.toml"


def saved_results(gender: Gender, season: int) -> Path:
    return storage.user_folder() / "results" / f"{gender}-{season}.csv"


def bundled_field(gender: Gender, season: int) -> Path:
    return storage.BUNDLE / f"{gender}-{season}.toml"


def newest_saved(gender: Gender) -> int | None:
    return _newest(storage.user_folder() / "fields", gender)


def newest_bundled(gender: Gender) -> int:
    return _newest(storage.BUNDLE, gender) or 0


def written_this_season(path: Path) -> bool:
    written = date.fromtimestamp(path.stat().st_mtime) if path.exists() else None
    return written is not None and season_of(written) == season_of(date.today())


def named_field(name: Path | str) -> Path:
    """A file, or else a bundled field."""
    bundled = {path.stem: path for path in sorted(storage.BUNDLE.glob("*.toml"))}
    path = Path(name).expanduser()
    if path.exists():
        return path
    if str(name).lower() in bundled:
        return bundled[str(name).lower()]
    raise BracketError(f"{name} is neither a file nor a bundled field ({', '.join(bundled)}).")


def _newest(folder: Path, gender: Gender) -> int | None:
    found = folder.glob(f"{gender}-[0-9][0-9][0-9][0-9].toml")
    return max((int(path.stem[-4:]) for path in found), default=None)
