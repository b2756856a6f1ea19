import contextlib

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import bundled

from bracket.data.schools import name_key, schools
from bracket.data.teams import Teams
from bracket.errors import BracketError

TEAMS = Teams("men")


@pytest.mark.parametrize(
    ("school", "spellings"),
    {
        "Kansas State": ["Kansas St.", "Kansas State", "kansas st", "Kansas State Wildcats"],
        "Kansas": ["Kansas 1*", "Kansas Jayhawks", "University of Kansas", "1242"],
        "San Diego": ["San Diego"],
        "San Diego State": ["San Diego St."],
        "Alabama": ["Alabama"],
        "Alabama A&M": ["Alabama A&M", "alabama a & m"],
        "Miami (FL)": ["Miami (FL)", "Miami FL", "Miami Hurricanes"],
        "Miami (OH)": ["Miami (OH)", "Miami (Ohio)"],
        "St. John's": ["St. John's", "St John’s", "Saint Johns"],
        "Saint Mary's": ["Saint Mary's", "St. Mary's (CA)"],
        "UConn": ["UConn", "Connecticut"],
        "Ole Miss": ["Ole Miss", "Mississippi"],
        "Hawai'i": ["Hawai'i", "Hawaii", "Hawaiʻi"],
        "San José State": ["San José State", "San Jose St"],
        "Utah Tech": ["Dixie St.", "Utah Tech"],
        "Duke": ["(1) Duke", "Duke (32-2)", "No. 1 Duke", "#1 DUKE", " Duke\xa0"],
    }.items(),
)
def test_spellings_find_their_school(school, spellings):
    assert {name_key(TEAMS.name(TEAMS.find(text))) for text in spellings} == {name_key(school)}


def test_a_shared_name_is_settled_among_those_that_can_be_there():
    field = bundled()
    assert field.teams[field.find("MSU")].name == "Michigan State"
    with pytest.raises(BracketError, match=r"could be Miami \(FL\) or Miami \(OH\)"):
        field.find("Miami")
    for text, school in (("MSST", "Mississippi State"), ("Loyola", "Loyola Chicago")):
        assert TEAMS.name(TEAMS.find(text, [TEAMS.find(school), 1181])) == school


def test_a_slip_gets_a_suggestion_and_never_a_guess():
    with pytest.raises(BracketError, match="did you mean Gonzaga"):
        TEAMS.find("Gonzgaa")


def test_no_spelling_belongs_to_two_schools():
    for team_id, school in schools("men").items():
        assert {TEAMS.find(spelling) for spelling in school.spellings} == {team_id}


def test_kaggles_names_and_espns_ids_agree_with_the_table(shared, kaggle_folder):
    names = pd.read_csv(kaggle_folder / "MTeams.csv")
    assert [TEAMS.find(name) for name in names.TeamName] == names.TeamID.tolist()
    spellings = pd.read_csv(kaggle_folder / "MTeamSpellings.csv", encoding_errors="replace")
    for text, team_id in spellings.itertuples(index=False):
        assert team_id in (TEAMS.matches(text) or {team_id}), text


@settings(max_examples=300)
@given(st.text() | st.from_regex(r"[(#]?\d{0,5}[).]? ?(Duke|Miami|St\.?)[ (\d*)-]*"))
def test_any_name_gives_a_team_or_a_clear_error(text):
    with contextlib.suppress(BracketError):
        assert TEAMS.find(text) in TEAMS.names
