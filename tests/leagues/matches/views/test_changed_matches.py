"""An action on a match that has changed since it was shown saves nothing, and shows both."""

import re

import pytest
from django.urls import reverse

from leagues.matches.services.matches import games_of, score_line
from leagues.matches.services.results import confirm_result, enter_score, forfeit, reset_match
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.leagues.knockouts.scenes import finish_at_the_table, match, numbers, play, started, win
from tests.leagues.scores import play_hand
from tests.page_forms import button_on
from tests.reading import words
from tests.tabs import Tab


@pytest.fixture
def first(league):
    return league.stages.get().matches.get(number=1)


def tab(desk, found, name="manage-match"):
    return Tab(desk, reverse(name, args=[*found.stage.competition.address, 1, found.number]))


def score(page, one, other, game="game-0-1", **more):
    typed = {"total_0": one, "total_1": other, **more}
    return page.send(f"{game}-total_0", **{f"{game}-{name}": n for name, n in typed.items()})


def correct(found, totals):
    enter_score(found, totals, link=games_of(found)[0], by=DESK)


def api_address(found, action=""):
    return f"/api/v1/clubs/elks/competitions/winter/stages/1/matches/{found.number}/{action}"


def test_a_second_score_shows_the_first_and_replaces_it_only_when_sent_again(desk, first):
    one, other = (side.name for side in first.sides.all())
    page = tab(desk, first)
    enter_score(first, (11, 7), by=DESK)

    mistyped = score(page, 5, "x")
    refused = score(mistyped, 5, 11)

    assert score_line(first) == "11–7"
    assert "Your score, 5–11, was not saved." in words(refused.response)
    assert f"You saw {one} v {other}: no result." in words(refused.response)
    assert f"It is now {one} v {other}: 11–7, won by {one}." in words(refused.response)
    refused.send("game-0-1-total_0")
    assert score_line(first) == "5–11"


def test_the_same_score_from_two_people_and_hands_under_way_are_no_conflict(desk, first):
    pages = tab(desk, first), tab(desk, first)
    play_hand(first)

    for page in pages:
        assert "Score saved." in words(score(page, 11, 7).response)


def test_a_score_for_one_game_ignores_a_correction_to_another(desk, club):
    found = scheduled(start(club, games=3)).stages.get().matches.get(number=1)
    enter_score(found, (11, 7), by=DESK)
    page = tab(desk, found)
    correct(found, (11, 8))

    score(page, 3, 11, game="game-0-2")

    assert score_line(found) == "11–8, 3–11"


@pytest.mark.parametrize("typed", [11, "x"])
def test_a_score_meant_for_other_sides_advances_nobody(desk, club, typed):
    stage = started(club, 4)
    play(stage, until=2)
    page = tab(desk, match(stage, 3))
    win(stage, 1, side=1)

    refused = score(page, typed, 7)

    assert numbers(stage, "finished") == [1, 2]
    assert "You saw North 1 & South 1 v North 2 & South 2" in words(refused.response)
    assert "It is now North 4 & South 4 v North 2 & South 2" in words(refused.response)
    assert "Type the scores" in words(refused.send("game-0-1-total_0").response)


def test_a_correction_does_not_bring_back_a_game_that_was_reset(desk, first):
    enter_score(first, (11, 7), by=DESK)
    page = tab(desk, first)
    reset_match(first, by=DESK)

    assert "You saw" in words(score(page, 11, 8).response)
    assert score_line(first) == ""


def test_a_score_for_a_match_since_forfeited_says_so(desk, first):
    page = tab(desk, first)
    forfeit(first, [0], by=DESK)

    assert f"{first.sides.first().name} forfeited." in words(score(page, 11, 8).response)
    assert score_line(first) == ""


@pytest.mark.parametrize(
    ("name", "typed", "lines"),
    [
        ("forfeit", {"positions": 0}, 1),
        ("reset-match", {}, 1),
        ("postpone", {"day": "2026-05-05"}, 2),  # The log also says that a finished game moves.
    ],
)
def test_other_actions_name_the_result_too(desk, first, name, typed, lines):
    enter_score(first, (11, 7), by=DESK)
    page, logged = tab(desk, first, name), first.stage.competition.changes
    correct(first, (7, 11))
    before = logged.count()

    refused = page.send("seen", **typed)

    assert re.search(r"You saw .*: 11–7, .* It is now .*: 7–11, ", words(refused.response))
    assert logged.count() == before
    refused.send("seen", **typed).agreed()
    assert logged.count() == before + lines


def test_a_forfeit_does_not_wipe_a_game_begun_since(desk, first):
    page = tab(desk, first, "forfeit")
    play_hand(first)

    assert ": being played." in words(page.send("seen", positions=0).response)
    assert len(games_of(first)) == 1


@pytest.mark.parametrize("in_a_bracket", [False, True])
def test_a_live_list_confirms_only_the_result_that_it_showed(desk, club, in_a_bracket):
    stage = started(club, 4) if in_a_bracket else scheduled(start(club)).stages.get()
    finish_at_the_table(stage, 1)
    found, address = match(stage, 1), stage.competition.address

    def button():
        confirm_result(found, agreed=False, by=DESK)
        page = desk.get(reverse("manage", args=address), {"night": FIRST_NIGHT}, follow=True)
        return button_on(page, "let-stand", "Let it stand")

    stale = button()
    correct(found, (11, 9))
    fresh = button()

    desk.post(stale.address, stale.fields)
    assert match(stage, 1).confirmation == "disputed"
    desk.post(fresh.address, fresh.fields)
    assert match(stage, 1).confirmation == "confirmed"


def test_agreeing_to_reset_a_later_match_names_its_result(desk, club):
    stage = started(club, 4)
    play(stage)
    question = score(tab(desk, match(stage, 1)), 7, 11)
    correct(match(stage, 3), (11, 2))

    assert "You saw" in words(question.send("reset_match").response)
    assert [score_line(match(stage, number)) for number in (1, 3)] == ["11–7", "11–2"]


@pytest.mark.parametrize("low", [0, 1])
def test_correcting_a_total_keeps_a_winner_who_had_the_lower_one(desk, first, low):
    enter_score(first, (16, 15) if low else (15, 16), winner=low, by=DESK, overrule_note="Agreed")
    page = tab(desk, first)
    assert "<details open>" in page.response.text

    score(page, *((17, 15) if low else (15, 17)), overrule_note="Agreed")

    game = games_of(first)[0].game
    assert (max(game.totals), game.winners) == (17, [low])


@pytest.mark.parametrize(
    ("sent", "winner"),
    [({"totals": [11, 13]}, 0), ({"totals": [11, 13], "winner": 1}, 1), ({"totals": [5, 12]}, 1)],
)
def test_the_api_keeps_that_winner_while_the_rules_allow(api_as, owner, first, sent, winner):
    link = enter_score(first, (11, 12), winner=0, by=DESK)

    answer = api_as(owner).post(api_address(first, "score/"), {"game": link.game_id, **sent})

    assert answer.data["games"][0]["winners"] == [winner]


@pytest.mark.parametrize(
    ("action", "body"),
    [
        ("score/", {"totals": [3, 11]}),
        ("forfeit/", {"sides": [0]}),
        ("reset/", {}),
        ("confirm/", {}),
    ],
)
def test_the_api_checks_what_was_seen(api_as, owner, first, action, body):
    api, address = api_as(owner), api_address(first, action)
    stale = api.get(api_address(first)).data["seen"]
    link = enter_score(first, (11, 7), by=DESK)
    body = body | ({"game": link.game_id} if action == "score/" else {})

    for seen in (stale, "nonsense", "[[],[[0,1,[],[]]],false,false]"):
        refused = api.post(address, body | {"seen": seen})
        assert (refused.status_code, refused.data["error"]["code"]) == (409, "conflict")
    assert score_line(first) == "11–7"
    fresh = api.get(api_address(first)).data["seen"]
    assert api.post(address, body | {"seen": fresh}).status_code == 200
