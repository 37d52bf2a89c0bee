"""A match's whole result at once, on its page and in the API."""

from uuid import uuid4

import pytest

from leagues.competitions.services.entries import update_entry
from leagues.core.log import read_log
from leagues.core.rosters import Roster
from leagues.matches.queries import listed_match
from leagues.matches.seen import seen_text
from leagues.matches.services.matches import games_of, score_line
from leagues.matches.services.results import enter_score, forfeit, open_games
from leagues.matches.services.whole_match import TypedGame, enter_games_won, enter_match
from scoring.engine import Refusal
from scoring.services import record_line
from tests.cast import DESK, scheduled, start
from tests.leagues.knockouts.scenes import match, numbers, play, sides, started

SCORE = "/api/v1/clubs/elks/competitions/cup/stages/1/matches/1/score/"
TWO_ONE = [{"totals": [11, 7]}, {"totals": [5, 11]}, {"totals": [11, 2]}]


@pytest.fixture
def cup(club):
    """Four pairs, best of three, played to the end. Pair 1 won match 1 by 11–7, 11–7."""
    stage = started(club, 4, games=3)
    play(stage)
    return stage


@pytest.fixture
def owner_api(api_as, owner):
    return api_as(owner)


@pytest.fixture
def unplayed(club):
    return scheduled(start(club, games=3)).stages.get().matches.first()


def typed(*scores):
    return [TypedGame(score) for score in scores]


def posted(*scores):
    return {
        f"game-0-{number}-total_{side}": total
        for number, score in enumerate(scores, start=1)
        for side, total in enumerate(score)
    }


def test_two_nil_becomes_two_one_and_the_later_results_stand(cup, owner_api):
    answer = owner_api.post(SCORE, {"games": TWO_ONE}, format="json").json()

    assert [side["games_won"] for side in answer["sides"]] == [2, 1]
    assert (answer["confirmation"], numbers(cup, "finished")) == ("confirmed", [1, 2, 3])
    assert score_line(match(cup, 3)) == "11–7, 11–7"
    change = read_log(cup.competition).first()
    assert (change.before, change.after) == ("11–7, 11–7", "11–7, 5–11, 11–2")


def test_the_page_does_the_same_and_shows_games_won(cup, desk):
    page = cup.competition.url("whole-match", 1, 1)
    assert 'value="11"' in desk.get(page).text

    desk.post(page, posted((11, 9), (0, 11), (11, 10)))

    assert numbers(cup, "finished") == [1, 2, 3]
    shown = desk.get(cup.competition.url("manage-match", 1, 1)).text
    assert "2 to 1 in games" in shown
    assert "22 to 30" not in shown


def test_a_new_winner_is_told_first_what_it_clears(cup, desk, owner_api):
    body = {"games_won": [1, 2]}
    asked = desk.post(cup.competition.url("whole-match", 1, 1), posted((7, 11), (7, 11)))
    refused = owner_api.post(SCORE, body, format="json")

    assert "Reset 1 match?" in asked.text
    assert "North 1 & South 1 v North 2 & South 2" in refused.json()["error"]["message"]
    assert (score_line(match(cup, 1)), sides(cup, 3)) == ("11–7, 11–7", (1, 2))

    owner_api.post(SCORE, body | {"reset_later": True}, format="json")

    assert (sides(cup, 3), numbers(cup, "ready")) == ((4, 2), [3])


def test_an_unchanged_game_keeps_its_hands_when_a_missed_one_goes_before_it(unplayed):
    enter_score(unplayed, (11, 7), by=DESK)
    [link] = open_games(unplayed)
    for _ in range(3):
        hand = {"bidder": 0, "bid": 2, "taken": [4, 0]}
        record_line(link.game, hand, line_id=uuid4(), after=link.game.last, by=DESK)

    enter_match(unplayed, typed((11, 7), (3, 11), (12, 0)), by=DESK)

    last = games_of(unplayed)[2]
    assert (last.pk, last.number, last.game.hands_played) == (link.pk, 3, 3)


def test_a_game_that_was_never_played_is_set_aside(unplayed):
    enter_match(unplayed, typed((11, 7), (3, 11), (11, 0)), by=DESK)
    enter_match(unplayed, typed((11, 7), (11, 0)), by=DESK)

    assert score_line(unplayed) == "11–7, 11–0"
    assert unplayed.games.get(detached=True).game.totals == [3, 11]


def test_a_game_added_later_is_by_those_who_played_that_night(unplayed):
    enter_match(unplayed, typed((11, 7), (11, 0)), by=DESK)
    update_entry(unplayed.sides.first().entries.get(), Roster(("Yan", "Zed")), by=DESK)

    enter_match(unplayed, typed((11, 7), (3, 11), (11, 0)), by=DESK)

    seated = {tuple(link.seats.values_list("player__name")) for link in games_of(unplayed)}
    assert len(seated) == 1


@pytest.mark.parametrize(
    ("scores", "why"),
    [([(11, 7), (11, 0), (3, 11)], "over after 2 games"), ([(11, 7), (5, 3)], "Game 2: Nobody")],
)
def test_a_refused_match_keeps_what_it_had(unplayed, scores, why):
    enter_score(unplayed, (4, 11), by=DESK)

    with pytest.raises(Refusal, match=why):
        enter_match(unplayed, typed(*scores), by=DESK)

    assert score_line(unplayed) == "4–11"


def test_it_replaces_a_forfeit_and_is_logged_once(unplayed):
    forfeit(unplayed, [0], by=DESK)
    logged = read_log(unplayed.stage.competition).count()

    for _ in range(2):
        enter_match(unplayed, typed((11, 7), (11, 0)), by=DESK)

    assert [side.won for side in listed_match(unplayed).sides] == [True, False]
    assert read_log(unplayed.stage.competition).count() == logged + 1


def test_a_stale_page_saves_nothing(unplayed, desk):
    seen = seen_text(unplayed)
    enter_score(unplayed, (4, 11), by=DESK)
    page = unplayed.stage.competition.url("whole-match", 1, unplayed.number)

    answer = desk.post(page, posted((11, 7), (11, 0)) | {"seen": seen})

    assert "changed while you had it open" in answer.text
    assert score_line(unplayed) == "4–11"


@pytest.mark.parametrize(
    ("had", "won", "line"),
    [
        ([], (2, 1), "no score, no score, no score"),
        ([(11, 7)], (2, 1), "11–7, no score, no score"),
        ([(11, 7), (11, 3)], (2, 1), "no score, 11–7, 11–3"),
        ([(11, 7), (2, 11), (11, 3)], (2, 1), "11–7, 2–11, 11–3"),
        ([(11, 7), (2, 11), (11, 3)], (1, 2), "no score, 2–11, no score"),
    ],
)
def test_games_won_keep_the_scores_that_fit(unplayed, had, won, line):
    for score in had:
        enter_score(unplayed, score, by=DESK)

    enter_games_won(unplayed, won, by=DESK)

    assert (score_line(unplayed), listed_match(unplayed).score) == (line, won)


@pytest.mark.parametrize("won", [(3, 0), (1, 1), (0, 0), (2, 2)])
def test_games_won_must_end_the_match(unplayed, won):
    with pytest.raises(Refusal, match="best of 3, so it cannot end"):
        enter_games_won(unplayed, won, by=DESK)


@pytest.mark.parametrize(
    "body", [{}, {"games": []}, {"games": [{}]}, {"games": TWO_ONE, "totals": [11, 7]}]
)
def test_the_api_takes_exactly_one_kind_of_result(club, owner_api, body):
    started(club, 2, games=3)

    assert owner_api.post(SCORE, body, format="json").status_code == 400


def test_real_scores_replace_games_won_in_whatever_order_they_were_played(unplayed, desk):
    enter_games_won(unplayed, (2, 1), by=DESK)
    page = unplayed.stage.competition.url("whole-match", 1, unplayed.number)
    as_shown = {f"game-0-{n}-winner": side for n, side in enumerate((1, 0, 0), start=1)}

    desk.post(page, as_shown | posted((11, 7), (3, 11), (11, 0)))

    assert score_line(unplayed) == "11–7, 3–11, 11–0"
