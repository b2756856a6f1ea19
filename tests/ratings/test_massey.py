import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ratings.simulated import small_games

from bracket.errors import BracketError
from bracket.ratings.kalman import Filter
from bracket.ratings.massey import MAX_TEAMS, Design, massey

EXAMPLE = [
    (0, 3, 3), (1, 4, 21), (1, 5, -5), (2, 0, 13), (2, 3, 13),
    (3, 0, 25), (4, 5, -8), (4, 3, 15), (5, 1, 21), (5, 4, -8),
]  # fmt: skip
RESULTS = st.lists(
    st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(-40, 40), st.booleans()).filter(
        lambda game: game[0] != game[1] and game[2]
    ),
    min_size=1,
    max_size=30,
)


def dense(games, teams):
    matrix = np.zeros((len(games), len(teams) + 1))
    for row, (home, away) in enumerate(zip(games.home, games.away, strict=True)):
        matrix[row, [teams.index(home), teams.index(away), -1]] = 1, -1, games.site[row]
    return matrix


def test_worked_example_without_home_court():
    fit = massey(small_games(EXAMPLE), home_court=False)
    assert fit.rating == pytest.approx([-18.35, 9.45, -0.95, -9.55, 5.45, 13.95])
    assert fit.mean_error == pytest.approx(8.78)
    assert np.isnan(fit.home_court)


def test_worked_example_with_home_court():
    fit = massey(small_games(EXAMPLE))
    expected = [-12.8692, 4.5462, -2.3923, -4.0692, 4.0077, 10.7769]
    assert fit.rating == pytest.approx(expected, abs=1e-4)
    assert (fit.home_court, fit.mean_error) == pytest.approx((6.9231, 7.9877), abs=1e-4)


def test_worked_example_with_home_wins_only():
    fit = massey(small_games(np.abs(EXAMPLE)), home_court=False)
    expected = [-18.5583, 11.7417, -1.1583, -9.7583, 5.2417, 12.4917]
    assert fit.rating == pytest.approx(expected, abs=1e-4)


@given(RESULTS)
def test_any_schedule_gets_the_least_squares_fit(results):
    games = small_games([game[:3] for game in results], neutral=[game[3] for game in results])
    fit = massey(games)
    matrix = dense(games, fit.team_ids.tolist())
    best = matrix @ np.linalg.lstsq(matrix, games.margin)[0]
    assert matrix @ [*fit.rating, np.nan_to_num(fit.home_court)] == pytest.approx(best, abs=1e-6)
    assert np.bincount(fit.group, fit.rating) == pytest.approx(0, abs=1e-6)
    identifiable = np.linalg.matrix_rank(matrix) > np.linalg.matrix_rank(matrix[:, :-1])
    assert np.isfinite(fit.home_court) == identifiable


def test_teams_that_never_meet_are_in_different_groups():
    fit = massey(small_games([(1, 5, 4), (5, 9, 2), (2, 7, 10)], neutral=True))
    assert fit.group.tolist() == [0, 1, 0, 1, 0]
    assert fit.rating[[1, 3]] == pytest.approx([5, -5])


def test_too_many_teams_or_no_games_are_refused():
    games = small_games([(team, team + 1, 3) for team in range(MAX_TEAMS)])
    with pytest.raises(BracketError, match="limit is 4,000"):
        massey(games)
    with pytest.raises(BracketError, match="no games"):
        massey(games[:0])


def test_the_filter_agrees_with_one_joint_regression():
    """Two days of a random walk, solved at once for both days' strengths."""
    random, teams, noise, drift = np.random.default_rng(0), 9, 100.0, 5.0
    days = [
        small_games([(*random.permutation(teams)[:2], random.integers(1, 30)) for _ in range(200)])
        for _ in range(2)
    ]
    start, variance = random.normal(0, 5, teams + 1), np.diag(random.uniform(1, 30, teams + 1))
    tracked = Filter(start[:, None].copy(), variance.copy(), noise)
    for games, waited in zip(days, (0, drift), strict=True):
        tracked.drift(waited)
        tracked.update(Design.of(games, np.arange(teams), -1), games.margin[:, None] * 1.0)

    first, second = (dense(games, list(range(teams))) for games in days)
    matrix = np.block([[first, 0 * first], [0 * second, second]])
    later = variance + np.diag([drift] * teams + [0])
    prior, mean = np.block([[variance, variance], [variance, later]]), np.tile(start, 2)
    surprise = np.concatenate([games.margin for games in days]) - matrix @ mean
    weights = np.linalg.solve(matrix @ prior @ matrix.T + noise * np.eye(400), surprise)
    assert tracked.mean[:, 0] == pytest.approx((mean + prior @ matrix.T @ weights)[teams + 1 :])
