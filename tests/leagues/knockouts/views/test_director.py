import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from leagues.knockouts.queries import field_of
from leagues.knockouts.services import start_bracket
from leagues.matches.services.matches import score_line
from leagues.matches.services.results import open_games
from tests.cast import DESK, pairs, start
from tests.leagues.knockouts.scenes import (
    after_pools,
    match,
    numbers,
    planned,
    play,
    sides,
    started,
    tables,
)
from tests.leagues.nights.scenes import people
from tests.reading import words

WRONG_WINNER = {"game": "game-0-1", "game-0-1-total_0": 7, "game-0-1-total_1": 11}


def url(name, stage, *more):
    return reverse(name, args=[*stage.competition.address, *more])


def seeds(stage):
    return [entry.number for entry in field_of(stage)]


def hidden_fields(response):
    fields = {}
    for name, value in re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', response.text):
        fields.setdefault(name, []).append(unescape(value))
    return fields


def test_an_empty_knockout_says_what_to_do(desk, club):
    page = desk.get(url("manage-bracket", planned(club, 0)))

    assert "Nobody is entered yet" in page.text
    assert "Start the bracket" not in page.text


def test_what_is_checked_in_seeded_and_previewed_is_what_starts(desk, club):
    stage = planned(club, 5)
    desk.post(url("check-out", stage), {"entry": 3})
    by_hand = {"seed_1": 40, "seed_2": 30, "seed_4": 20, "seed_5": 10}
    preview = desk.post(url("bracket-seeds", stage), by_hand, follow=True)
    assert "3 matches on 2 tables" in words(preview)

    desk.post(url("start-bracket", stage), hidden_fields(preview) | {"day": "2026-03-07"})

    assert (sides(stage, 1), sides(stage, 2)) == ((5, 1), (4, 2))
    assert str(match(stage, 1).night) == "2026-03-07"


@pytest.mark.parametrize("order", ["random", "rating"])
def test_seeding_at_a_press_seeds_everyone(desk, club, order):
    stage = planned(club, 16)

    desk.post(url("order-seeds", stage), {"order": order})

    assert sorted(stage.places.values_list("seed", flat=True)) == list(range(1, 17))
    assert (seeds(stage) == list(range(1, 17))) == (order == "rating")


@pytest.mark.parametrize(
    ("name", "posted", "message"),
    [
        ("bracket-seeds", {"seed_1": 1, "seed_2": 1}, "is seed 1 too"),
        ("bracket-seeds", {"seed_1": 1}, "A bracket holds 2 to 1,024, and this has 1"),
        ("bracket-settings", {"game_minutes": 0}, "greater than or equal to 1"),
        ("start-bracket", {"previewed": "1 x", "day": "2026-03-07"}, "could not be read"),
        ("start-bracket", {"previewed": "1 2"}, "Choose the day of play"),
        ("order-seeds", {"order": "by height"}, "Choose how to seed them"),
        ("draw-partners", {"names": "Ann\nBea\nCal"}, "leave one without a partner"),
        ("deal-pools", {}, "has no pools"),
        ("playoffs", {"remove": "yes"}, "Only playoffs that have not started"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(desk, club, name, posted, message):
    stage = planned(club, 3)

    page = desk.post(url(name, stage), posted, follow=True)

    assert message in page.text
    assert list(stage.places.values_list("seed", flat=True)) == [None] * 3
    assert not stage.matches.exists()


def test_partners_are_drawn_from_a_pasted_list(desk, club):
    stage = planned(club, 0)

    page = desk.post(url("draw-partners", stage), {"names": "\n".join(people(6))}, follow=True)

    assert "Drew partners for 6 players" in page.text
    assert stage.places.count() == 3


def test_the_pools_that_start_are_those_previewed(desk, club):
    stage = start(club, "open-tournament", pairs(7)).stages.first()
    desk.post(url("table-count", stage), {"count": 3})
    assert "Each pool needs at least two" in desk.get(url("deal-pools", stage), {"pools": 4}).text
    preview = desk.get(url("deal-pools", stage))

    desk.post(url("deal-pools", stage), hidden_fields(preview) | {"day": "2026-03-07"})

    shown = {entry.pk: name for name, pool in preview.context["pools"] for entry in pool}
    assert dict(stage.places.values_list("entry", "pool")) == shown
    assert "9 matches of Qualifying have no result" in words(desk.get(url("manage-bracket", stage)))


def test_a_preview_left_open_asks_before_it_replaces_the_pools(desk, club):
    stage = start(club, "open-tournament", pairs(8)).stages.first()
    desk.post(url("table-count", stage), {"count": 3})
    address, dealt = url("deal-pools", stage), stage.places.values_list("pool", flat=True)
    two, four = (hidden_fields(desk.get(address, {"pools": count})) for count in (2, 4))
    desk.post(address, two | {"day": "2026-03-07"})

    question = desk.post(address, four | {"day": "2026-03-07"})

    assert len(set(dealt.all())) == 2
    assert "The pools have already been dealt" in words(question)
    desk.post(address, hidden_fields(question))
    assert len(set(dealt.all())) == 4


def test_a_tournament_is_sent_to_deal_pools_and_a_season_with_playoffs_is_not(desk, club, league):
    pools, season = start(club, "open-tournament", name="Open").stages.first(), league.stages.get()
    desk.post(url("playoffs", season))

    for stage in (pools, season):
        desk.post(url("table-count", stage), {"count": 2})

    assert url("deal-pools", pools) in desk.get(url("manage", pools)).text
    assert url("deal-pools", season) not in desk.get(url("manage", season)).text


def test_playoffs_can_be_added_to_a_season_and_taken_away(desk, league):
    season = league.stages.get()
    assert "Add playoffs" in desk.get(url("manage-bracket", season)).text

    assert "Get the playoffs ready" in desk.post(url("playoffs", season), follow=True).text

    desk.post(url("playoffs", season), {"remove": "yes"})
    assert league.stages.count() == 1


def test_pausing_and_adding_tables_during_play(desk, club):
    stage = started(club, 8, tables=1)

    desk.post(url("pause-tables", stage), {"paused": "yes"})
    desk.post(url("table-count", stage), {"count": 3})
    assert tables(stage) == {1: 1}
    assert "Paused" in desk.get(url("manage-live", stage)).text

    desk.post(url("pause-tables", stage), {"paused": "no"})
    assert tables(stage) == {1: 1, 2: 2, 3: 3}


def test_substitutes_and_table_moves_work_in_a_bracket(desk, club):
    stage = started(club, 4)
    page = desk.get(url("manage", stage)).text
    substitute, move = (
        re.search(f'action="([^"]*/{path}/[^"]*)"', page)[1]
        for path in ("substitute", "move-table")
    )

    desk.post(substitute, {"absent": club.players.get(name="North 1").pk, "name": "Zed"})
    desk.post(move, {"from": 1, "to": 2})

    assert open_games(match(stage, 1))[0].game.sides[0] == ["Zed", "South 1"]
    assert tables(stage) == {1: 2, 2: 1}


def test_a_correction_lists_what_it_would_reset_and_waits_for_a_yes(desk, club):
    stage = started(club, 8, double=True)
    play(stage, until=8)

    question = desk.post(url("manage-match", stage, 1, 1), WRONG_WINNER)
    assert re.findall(r"<strong>Match (\d+)", question.text) == ["5", "7"]
    assert score_line(match(stage, 1)) == "11–7"

    desk.post(url("manage-match", stage, 1, 1), hidden_fields(question))
    assert score_line(match(stage, 1)) == "7–11"
    assert numbers(stage, "finished") == [1, 2, 3, 4, 6, 8]


def test_a_match_begun_while_the_question_was_open_is_asked_about_too(desk, club):
    stage = started(club, 8)
    play(stage, until=5)
    question = desk.post(url("manage-match", stage, 1, 1), WRONG_WINNER)
    play(stage)

    again = desk.post(url("manage-match", stage, 1, 1), hidden_fields(question))

    assert re.findall(r"<strong>Match (\d+)", again.text) == ["5", "7"]
    assert numbers(stage, "finished") == [1, 2, 3, 4, 5, 6, 7]


def test_nothing_is_reset_for_a_correction_that_is_then_refused(desk, club):
    stage = started(club, 4)
    play(stage)
    impossible = WRONG_WINNER | {"game-0-1-total_1": 99, "reset_match": match(stage, 3).pk}

    desk.post(url("manage-match", stage, 1, 1), impossible)

    assert numbers(stage, "finished") == [1, 2, 3]


@pytest.mark.parametrize("make", [planned, started])
def test_the_page_takes_as_many_queries_for_any_field(desk, club, make):
    def queries(count):
        stage = make(club, count, double=True)
        with CaptureQueriesContext(connection) as made:
            assert f"North {count} &amp;" in desk.get(url("manage-bracket", stage)).text
        return len(made)

    assert queries(4) == queries(24)


def test_correcting_a_pool_result_says_that_a_finished_bracket_stays(desk, club):
    stage = after_pools(club, 4, 2)
    start_bracket(stage, by=DESK)
    stays = "Knockout has finished, so it stays as it was played."
    same_winner = WRONG_WINNER | {"game-0-1-total_0": 11, "game-0-1-total_1": 2}

    def correct(stage_number, score):
        said = words(desk.post(url("manage-match", stage, stage_number, 1), score, follow=True))
        assert "Score saved." in said
        return said

    assert stays not in correct(1, same_winner)
    play(stage)
    assert stays in correct(1, WRONG_WINNER)
    assert stays not in correct(2, same_winner)
