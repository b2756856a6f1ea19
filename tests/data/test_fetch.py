import sys
from types import SimpleNamespace

import made_up
import pandas as pd
import pytest
from made_up import THIS_SEASON, espn_files, espn_schedule, serving
from support import error, run, table

import bracket
from bracket import storage
from bracket.data import fetch
from bracket.data.sources import load_data

SCHEDULE = f"/espn_mens_college_basketball_schedules/mbb_schedule_{THIS_SEASON}.parquet"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(fetch, "RETRY_PAUSES", (0, 0))
    with serving(espn_files(THIS_SEASON, ["men"])) as started:
        monkeypatch.setenv("BRACKET_URL", started.url)
        yield started


def stored():
    return {p.name: p.read_bytes() for p in storage.user_folder().glob("sportsdataverse/*")}


def test_later_commands_find_the_games_and_nothing_is_fetched_twice(server):
    assert "ESPN's terms" in run("fetch").stdout
    assert f"games to {THIS_SEASON}-03" in run("ratings").stdout
    again = table("fetch", "--men")
    assert set(again.status[again.season == THIS_SEASON]) == {"unchanged"} and server.sent == 2
    server.files[SCHEDULE] = espn_schedule("men", THIS_SEASON)[:3000].to_parquet()
    run("fetch")
    assert table("ratings").wins.sum() == 3000


@pytest.mark.parametrize("fault", [503, "stall", "cut", "page"])
def test_a_fault_is_retried_and_leaves_the_old_copy_whole(server, fault):
    server.faults = [fault]
    run("fetch", "--timeout", 0.5)
    before = stored()
    server.files[SCHEDULE] = espn_schedule("men", THIS_SEASON)[:3000].to_parquet()
    server.faults = [fault] * 3
    assert "Cannot download" in error("fetch", "--timeout", 0.5)
    assert stored() == before and not server.faults


def test_a_season_that_is_not_published(server):
    assert "Try an earlier --season" in error("fetch", "--season", THIS_SEASON - 1)
    assert not stored()


def test_a_school_new_to_division_one_is_rated_and_a_visitor_is_not(server):
    games = espn_schedule("men", THIS_SEASON)
    for side in ("home", "away"):
        games.loc[games[f"{side}_location"] == "Duke", [f"{side}_id", f"{side}_location"]] = (
            987654,
            "Lakeside Tech",
        )
    games.loc[0, ["away_id", "away_location", "away_conference_id"]] = 876543, "Visitor", None
    server.files[SCHEDULE] = games.to_parquet()
    run("fetch")
    rated = table("ratings", index="team")
    assert rated.rating["Lakeside Tech"] > 10 and "Visitor" not in rated.index
    assert table("predict", "Lakeside Tech", "Siena").win[0] > 0.8


def test_kaggle_comes_through_kagglehub(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "kagglehub", None)
    assert "[kaggle]" in error("fetch", "--kaggle")
    folder = made_up.kaggle_folder(tmp_path / "hub", [THIS_SEASON])
    offered = {f"march-machine-learning-mania-{THIS_SEASON}": str(folder)}
    hub = SimpleNamespace(competition_download=offered.__getitem__)
    monkeypatch.setitem(sys.modules, "kagglehub", hub)
    run("fetch", "--kaggle")
    pd.testing.assert_frame_equal(
        table("simulate", "--exact"), table("simulate", "--exact", "--data", folder)
    )
    assert "API token" in error("fetch", "--kaggle", "--season", 2020)


@pytest.fixture
def real_women(shared):
    folder, release = shared / "data" / "sportsdataverse", "/espn_womens_college_basketball"
    names = {
        "_schedules/wbb_schedule_2026.parquet": "wbb_schedule_2026.parquet",
        "_team_boxscores/team_box_2026.parquet": "wbb_team_box_2026.parquet",
    }
    with serving({release + a: (folder / n).read_bytes() for a, n in names.items()}) as server:
        run("fetch", "--season", 2026, "--women", "--url", server.url)


def test_either_real_source_gives_the_same_answers(real_women, kaggle_folder):
    def from_both(function, column):
        sources = {}, {"data": kaggle_folder}
        found = (function(women=True, season=2026, as_of="2026-03-16", **s).table for s in sources)
        return pd.concat([rows.set_index("team_id")[column] for rows in found], axis=1)

    ratings = from_both(bracket.rate, "rating")
    assert len(ratings) == len(ratings.dropna()) == 363
    assert ratings.corr().iloc[0, 1] > 0.995
    # This copy of Kaggle's data has no 2026 box scores, so titles are compared on scores alone.
    next(storage.user_folder().glob("sportsdataverse/*box*")).unlink()
    assert from_both(bracket.simulate, "champion").diff(axis=1).abs().max().max() < 0.03


def test_the_real_schedule_gives_the_field(real_women, kaggle_folder):
    data = load_data(storage.user_folder() / "sportsdataverse", "women")
    kaggle = load_data(kaggle_folder, "women")
    assert {t: s[:3] for t, s in data.seeds[2026].items()} == {
        t: s[:3] for t, s in kaggle.seeds[2026].items()
    }


def test_a_schedule_before_the_first_game_leaves_the_semifinals_to_the_user(shared, tmp_path):
    games = pd.read_parquet(shared / "data/sportsdataverse/wbb_schedule_2026.parquet")
    games = games[games.game_date.astype(str) < "2026-03-22"].copy()
    coming = games.game_date.astype(str) > "2026-03-16"
    games.loc[coming, ["home_score", "away_score", "status_type_completed"]] = 0, 0, False
    openers = games[games.notes_headline.str.contains("First Four", na=False)]
    waiting = coming & games.away_id.isin([*openers.home_id, *openers.away_id])
    games.loc[waiting & ~games.index.isin(openers.index), ["away_id", "away_location"]] = -1, "TBD"
    (tmp_path / "feed").mkdir()
    games.to_parquet(tmp_path / "feed" / "wbb_schedule_2026.parquet")
    words = "field", "--women", "--data", "feed"
    assert "Which 1 seeds would meet" in error(*words)
    found = table(*words, "--semifinal", "UConn,South Carolina", index="team").sort_index()
    real = table("simulate", "women-2026", "--exact", index="team").sort_index()
    assert found.seed.equals(real.seed)
