import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import THIS_SEASON, kaggle_folder, season_games
from support import error, run, table, write

import bracket
from bracket.data import calendar, files
from bracket.data.schools import school_names

HEADER = "date,home,away,home_score,away_score,neutral"
ROWS = [
    "2027-01-14,Duke,Kansas,80,70,0",
    "2027-01-20,Kansas,San José State,75,51,0",
    "2027-02-03,San José State,Duke,60,66,1",
    "2027-02-27,Kansas,Duke,71,69,0",
    "2027-03-01,Gonzaga,Duke,77,79,1",
]
CLEAN = "\n".join([HEADER, *ROWS])
MASSEY = ("ratings", "--method", "massey", "--data")


def ratings(path, *options):
    return table(*MASSEY, path, *options, index="team").sort_index()


def same_as_clean(path):
    expected = ratings(write("clean.csv", CLEAN))
    pd.testing.assert_frame_equal(ratings(path), expected, atol=1e-9)


def test_the_worked_example_through_the_command_line():
    games = [(0, 3, 3), (1, 4, 21), (1, 5, -5), (2, 0, 13), (2, 3, 13), (3, 0, 25), (4, 5, -8)]
    games += [(4, 3, 15), (5, 1, 21), (5, 4, -8)]
    rows = (f"{home},{away},{50 + margin},50" for home, away, margin in games)
    path = write("games.csv", "home,away,home_score,away_score", *rows)
    plain, with_home = ratings(path, "--no-home-court"), ratings(path)
    assert plain.rating.tolist() == pytest.approx([-18.35, 9.45, -0.95, -9.55, 5.45, 13.95])
    assert plain.mean_error[0] == pytest.approx(8.78)
    expected = [-12.8692, 4.5462, -2.3923, -4.0692, 4.0077, 10.7769]
    assert with_home.rating.tolist() == pytest.approx(expected, abs=1e-4)
    assert with_home.home_court[0] == pytest.approx(6.9231, abs=1e-4)


def with_dates(style):
    return "\n".join([HEADER, *(f"{pd.Timestamp(row[:10]):{style}}{row[10:]}" for row in ROWS)])


def with_flags(yes, no):
    return "\n".join([HEADER, *(row[:-1] + (yes if row[-1] == "1" else no) for row in ROWS)])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(";80;", ";80,0;"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,,,,\n"),
        CLEAN.replace("\n", ",\n"),
        f"Results, by date\n\n{CLEAN}",
        CLEAN.replace(HEADER, "DATE,Home,Away,Home Score,Away Score,Neutral"),
        CLEAN.replace("\n2027-02-27", f"\n{HEADER}\n2027-02-27"),
        *map(with_dates, ["%m/%d/%Y", "%d/%m/%Y", "%d.%m.%y", "%Y%m%d", "%d %b %Y", "%FT19:00Z"]),
        with_flags("TRUE", "FALSE"),
        with_flags("N", ""),
        with_flags("Y", "N"),
        CLEAN.replace("San José State,Duke,60,66", "Duke,San Jose St.,66,60"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_ratings(text):
    same_as_clean(write("games.csv", text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    same_as_clean(write("games.csv", CLEAN, encoding=encoding))


def test_a_workbook():
    pd.read_csv(io.StringIO(CLEAN), parse_dates=["date"]).to_excel("games.xlsx", index=False)
    same_as_clean("games.xlsx")


def test_winner_and_loser_or_a_row_for_each_team():
    winners, teams = [], []
    for when, home, away, scored, allowed, neutral in (row.split(",") for row in ROWS):
        here, there = "NN" if neutral == "1" else "HA"
        sides = [f"{when},{home},{away},{scored},{allowed},{here}"]
        sides += [f"{when},{away},{home},{allowed},{scored},{there}"]
        winners.append(sides[int(scored) < int(allowed)])
        teams += sides
    same_as_clean(write("w.csv", "date,winner,loser,winner_score,loser_score,location", *winners))
    same_as_clean(write("t.csv", "date,team,opponent,team_score,opponent_score,location", *teams))


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (ROWS[0], "1 repeated game"),
        ("2027-03-01,Duke,Gonzaga,79,77,1", "1 repeated game"),
        ("2027-03-05,Duke,Kansas,,,0", "1 unplayed game"),
        ("2027-03-05,Duke,Kansas,0,0,0", "1 unplayed game"),
        ("2027-03-05,Duke,Kansas,Postponed,,0", "1 unplayed game"),
        ("2027-02-05,Duke,Kansas,2,0,0", ""),
        ("2027-02-05,Duke,Lincoln Memorial,120,40,0", "outside Division I (Lincoln Memorial)"),
    ],
)
def test_rows_that_move_no_rating(row, said):
    path = write("games.csv", CLEAN, row)
    same_as_clean(path)
    assert said in run(*MASSEY, path).stderr


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("2027-01-14,Kansas,Duke,70,81,0", "line 2 and line 7 give the same game different"),
        ("2027-03-05,Duke,Kansas,70,70,0", "line 7: the score is tied"),
        ("2027-03-05,Duke,Duke,70,60,0", "line 7: a team plays itself"),
        ("2027-03-05,Duke,Kansas,70,-6,0", "line 7: a score is negative"),
        ("2027-03-05,Duke,Kansas,7O,60,0", 'line 7: home_score "7O" is not a number'),
        ("2027-03-05,Gonzgaa,Kansas,70,60,0", 'line 7: No team is called "Gonzgaa"; did'),
        ("March,Duke,Kansas,70,60,0", 'line 7: date "March" is not a full date'),
        ("2027-03-05,Duke,Kansas,70,60,maybe", 'line 7: neutral "maybe"'),
    ],
)  # fmt: skip
def test_a_bad_row_is_named(row, why):
    assert f"games.csv, {why}" in error(*MASSEY, write("games.csv", CLEAN, row))


def test_rows_without_dates_are_separate_games():
    path = write("games.csv", "home,away,home_score,away_score", *["Duke,Kansas,80,70"] * 2)
    assert ratings(path).wins.Duke == 2


def test_neutral_games_alone_give_no_home_court():
    rated = ratings(write("games.csv", with_flags("1", "1")))
    assert rated.home_court.isna().all() and np.isfinite(rated.rating).all()


@pytest.mark.parametrize("method", ["massey", "season"])
def test_another_league_in_separate_groups_keeps_its_names_as_text(method):
    rows = ["[bold]X,<script>,5,3", "=1+1,Owls,9,2"]
    path = write("games.csv", "home,away,home_score,away_score", *rows)
    words = "ratings", "--method", method, "--data", path
    shown, rated = run(*words), table(*words, index="team")
    assert "[bold]X" in shown.stdout and np.isfinite(rated.rating).all()
    assert set(rated.index) == {"[bold]X", "<script>", "'=1+1", "Owls"}
    assert ("cannot be compared" in shown.stderr) == (method == "massey")
    assert table("predict", "=1+1", "Owls", "--data", path).win[0] > 0.5


def test_as_of_counts_the_games_before_the_date():
    path = write("games.csv", CLEAN)
    assert ratings(path, "--as-of", "2027-02-27").losses.Duke == 0
    assert ratings(path, "--as-of", "2/28/2027").losses.Duke == 1


def test_a_plain_file_and_kaggles_folder_in_any_wrapping_agree(tmp_path):
    folder = kaggle_folder(tmp_path / "download" / "inner", [THIS_SEASON])
    with zipfile.ZipFile("mania.zip", "w") as archive:
        for file in folder.iterdir():
            archive.write(file, f"data/{file.name}")
    games = season_games("women", THIS_SEASON)
    games = games.assign(date=[calendar.date_of(THIS_SEASON, day) for day in games.day])
    games = games.drop(columns="day").replace(
        dict.fromkeys(["home", "away"], school_names("women"))
    )
    games.to_csv("games.csv", index=False)
    expected = bracket.rate(data=folder, women=True).table
    for path in (folder.parent, "mania.zip", "games.csv"):
        pd.testing.assert_frame_equal(bracket.rate(data=path, women=True).table, expected)


def test_the_cache_notices_a_changed_file():
    before = ratings(write("games.csv", CLEAN))
    after = ratings(write("games.csv", CLEAN.replace("80,70", "90,70")))
    assert after.rating.Duke > before.rating.Duke


def test_oversized_files_are_refused_unread(monkeypatch):
    with Path("huge.csv").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    assert "over the limit of 500 MB" in error(*MASSEY, "huge.csv")
    with zipfile.ZipFile("big.zip", "w") as archive:
        archive.writestr("MRegularSeasonCompactResults.csv", "x")
        archive.filelist[0].file_size = files.MAX_UNPACKED_BYTES + 1
    assert "unpacks to over the limit of 2,000 MB" in error(*MASSEY, "big.zip")


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("a.csv", b"", "no header row"),
        ("a.csv", bytes(range(256)), "not a text file"),
        ("a.csv", HEADER.encode(), "no played games"),
        ("a.xlsx", b"text", "Cannot unpack"),
        ("a.zip", b"text", "Cannot unpack"),
    ],
)
def test_other_files_are_refused_with_the_cause(name, content, why):
    Path(name).write_bytes(content)
    assert why in error(*MASSEY, name)
