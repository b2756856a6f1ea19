import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already fill the cores

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """No test sees or touches the user's data, cache or settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BRACKET_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("BRACKET_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("COLUMNS", "80")
        patch.setenv("BRACKET_URL", "none://tests-reach-no-real-host")
        patch.setenv("NO_PROXY", "127.0.0.1")
        for name in ("BRACKET_DATA", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def empty_folders(own_folders, tmp_path, monkeypatch):
    monkeypatch.setenv("BRACKET_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the real data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def kaggle_folder(shared):
    return shared / "data" / "kaggle"
