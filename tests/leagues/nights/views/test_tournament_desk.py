"""A tournament, from check-in to the final, on the one desk."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.competitions.services.attendance import check_out
from leagues.competitions.services.entries import add_entries, withdraw
from leagues.competitions.services.schedule import move_round
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.knockouts.services import set_seeds, start_bracket
from leagues.matches.services.results import confirm_result
from leagues.matches.services.table_queue import set_table_count
from tests.cast import DESK, pairs, scheduled, start
from tests.leagues.knockouts.scenes import (
    after_pools,
    finish_at_the_table,
    match,
    numbers,
    pair,
    play,
    pools,
    started,
    tables,
    win,
)
from tests.leagues.pages import text_of
from tests.page_forms import button_on
from tests.tabs import Tab


def main_step(desk, competition):
    page = desk.get(competition.url("manage"))
    return [button.label for button in page.context["step"].buttons if not button.css]


def send(desk, button, **typed):
    return desk.post(button.address, button.fields | typed, follow=True)


def test_the_desk_gives_one_next_step_from_check_in_to_the_final_places(desk, club):
    cup = start(club, "open-tournament", pairs(4))
    first, knockout = cup.stages.all()
    assert main_step(desk, cup) == ["Plan the day"]

    asked = desk.get(cup.url("deal-pools"), follow=True)
    dealt = send(desk, button_on(asked, "table-count"), count=1)
    assert main_step(desk, cup) == ["Deal the pools"]

    page = text_of(send(desk, button_on(dealt, "deal-pools")))
    assert "1 match is at the tables, and 5 are waiting" in page
    play(first)
    assert main_step(desk, cup) == ["Go on to Knockout"]

    page = send(desk, button_on(desk.get(cup.url("manage-bracket")), "start-bracket"))
    assert (page.request["PATH_INFO"], tables(knockout)) == (cup.url("manage"), {1: 1})
    play(knockout)
    assert main_step(desk, cup) == ["See the final places"]
    assert "Results so far, to check or correct (7)" in desk.get(cup.url("manage")).text


def test_there_is_one_check_in_list_and_the_bracket_page_follows_it(desk, club):
    cup = start(club, "knockout", pairs(5))
    assert "All 5 will play" in desk.get(cup.url("manage-bracket")).text

    for number in (1, 2, 4):
        page = desk.post(cup.url("check-in"), {"entry": number}, follow=True)

    assert "Who is here 3 of 5" in text_of(page)
    assert ("Mark away" in page.text, "Not coming" in page.text) == (True, False)
    assert "Only 3 of the 5 entered will play" in desk.get(cup.url("manage-bracket")).text


def test_the_queue_says_who_is_waited_for_and_the_desk_lists_what_holds_it_up(desk, club):
    stage = pools(club, 4, 1, 2)
    win(stage, 2)
    check_out(pair(stage, 2), tonights_date(club), by=DESK)
    add_entries(stage.competition, [Roster(("Late", "Comer"))], by=DESK)

    page = text_of(desk.get(stage.competition.url("manage")))

    assert "North 1 & South 1 is at table 1" in page
    assert "North 2 & South 2 is away" in page
    assert page.count("Not here: North 2 & South 2") == 1
    assert "In no pool: Late & Comer" in page
    assert "Free: table 2" in page


def test_a_swiss_draw_asks_for_the_tables_and_shows_who_will_wait(desk, club):
    cup = start(club, "open-tournament", pairs(6), format="swiss")

    asked = desk.get(cup.url("draw"), follow=True)
    preview = send(desk, button_on(asked, "table-count"), count=2)

    assert preview.text.count("Waits for a table") == 1
    page = text_of(send(desk, button_on(preview, "publish-draw")))
    assert "3 of 3 matches still to finish" in page
    assert "Waiting for a table 1" in page


def test_next_weeks_final_is_announced_and_is_at_a_table_when_the_desk_opens(desk, club, set_day):
    stage, later = started(club, 4), tonights_date(club) + timedelta(days=7)
    move_round(stage.rounds.last(), later, by=DESK)
    play(stage, until=2)
    assert "Final: Wednesday, June 17" in desk.get(stage.competition.url("manage")).text

    set_day(later)

    assert "Table 1" in desk.get(stage.competition.url("manage")).text


def test_a_saved_slip_says_which_match_has_its_table_now(desk, club):
    stage = pools(club, 4, 1, 1)
    slip = button_on(desk.get(stage.competition.url("slips")), "slips")
    typed = slip.fields | {"score_0": 11, "score_1": 7}

    answer = desk.post(slip.address, typed, headers={"Accept": "application/json"}).json()

    assert {pk: at for pk, at in answer["tables"].items() if at} == {str(match(stage, 2).pk): 1}


def test_tonights_round_comes_before_old_missing_results(desk, club):
    league = scheduled(start(club), tonights_date(club) - timedelta(days=7))

    page = text_of(desk.get(league.url("manage")))

    assert page.index("Open round 2") < page.index("Table 2 Not started") < page.index("No result")


def test_the_api_sets_the_tables_pauses_and_lists_the_queue(club, owner, api_as):
    stage, api = started(club, 8, tables=1), api_as(owner)
    address = "/api/v1/clubs/elks/competitions/cup/table-queue/"

    paused = api.patch(address, {"count": 2, "paused": True}, format="json").json()
    resumed = api.patch(address, {"paused": False}, format="json").json()

    assert [each["table"] for each in paused["matches"]] == [1, None, None, None]
    assert [bool(each["called_at"]) for each in resumed["matches"]] == [True, True, False, False]
    assert (api.get(address).json(), tables(stage)) == (resumed, {1: 1, 2: 2})
    assert api.patch(address, {"count": 0}, format="json").status_code == 400


def test_a_broken_table_is_taken_out_of_use_on_the_page_or_by_the_api(desk, club, owner, api_as):
    stage = started(club, 4, tables=4)
    page = Tab(desk, stage.competition.url("table-count"))
    assert "no table 7" in page.send("count", out_of_use="7").response.text

    said = text_of(page.send("count", out_of_use="4, 1").response)

    assert tables(stage) == {2: 2, 3: 1}
    assert "Out of use: tables 1, 4." in said
    assert "Free:" not in said

    def patch(**body):
        address = "/api/v1/clubs/elks/competitions/cup/table-queue/"
        return api_as(owner).patch(address, body, format="json")

    assert patch(count=3).json()["out_of_use"] == [1]
    assert patch(out_of_use=[1, 2, 3]).status_code == 400
    assert patch(out_of_use=[2]).json()["out_of_use"] == [2]
    assert tables(stage) == {1: 2, 3: 1}


def test_a_swiss_preview_skips_a_table_that_is_out_of_use(desk, club):
    cup = start(club, "open-tournament", pairs(6), format="swiss")
    set_table_count(cup, 3, out_of_use=[1], by=DESK)

    said = text_of(desk.get(cup.url("draw")))

    assert re.findall(r"Table \d|Waits", said) == ["Table 2", "Table 3", "Waits"]


@pytest.mark.parametrize("in_the_bracket", [False, True])
def test_the_queries_do_not_grow_with_the_tournament(desk, club, in_the_bracket):
    def queries(size):
        stage = pools(club, 8 * size, 2 * size, 2 * size)
        if in_the_bracket:
            stage = stage.competition.stages.last()
            set_seeds(stage, list(stage.competition.entries.all()[: 4 * size]), by=DESK)
            start_bracket(stage, by=DESK)
        for number in numbers(stage, "ready")[: size + 1]:
            finish_at_the_table(stage, number)
            if number > 1:
                confirm_result(match(stage, number), agreed=False, by=DESK)
        counts = []
        for page in ("manage", "slips"):
            with CaptureQueriesContext(connection) as made:
                assert f"Table {size}" in desk.get(stage.competition.url(page)).text
            counts.append(len(made))
        return counts

    assert queries(1) == queries(3)


def test_walk_ins_do_not_silently_leave_everyone_else_out_of_the_pools(desk, club):
    cup = start(club, "open-tournament", pairs(4))
    set_table_count(cup, 2, by=DESK)
    walk_in = button_on(desk.get(cup.url("manage")), "walk-in")

    page = send(desk, walk_in, names="Yan Ito & Zed Ito\nVi Eng & Wes Eng")

    assert "Only those who are ticked will play: 4 are not." in text_of(page)
    assert "Only 2 of the 6 entered will play." in text_of(desk.get(cup.url("deal-pools")))


def test_a_pair_that_went_home_after_the_pools_is_named_before_it_takes_a_place(desk, club):
    main = after_pools(club, 4, 1, qualifiers=2)
    address = main.competition.url("manage-bracket")
    for number in (2, 4):
        check_out(pair(main, number), tonights_date(club), by=DESK)

    warned = text_of(desk.get(address))
    withdraw(pair(main, 2), by=DESK)

    assert warned.count("Marked away") == warned.count("Marked away: North 2") == 1
    assert [entry.number for entry in desk.get(address).context["field"]] == [1, 3]
