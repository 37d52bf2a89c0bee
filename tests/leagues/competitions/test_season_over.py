from uuid import uuid4

import pytest

from leagues.competitions.services import entries
from leagues.competitions.services.attendance import check_in
from leagues.competitions.services.competitions import copy_competition, update_competition
from leagues.core.rosters import Roster
from leagues.fees.services import record_payment, set_fees
from leagues.matches.services.table_cards import revoke_card
from leagues.models import Adjustment, NightTotal
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.leagues.scores import play_hand, play_round
from tests.page_forms import buttons_on

CLUB = "/api/v1/clubs/elks/competitions/"


def test_a_season_marked_over_takes_nobody_new(club, league):
    update_competition(league, name="Winter", asks_confirmation=False, archived=True, by=DESK)
    first, new = league.entries.first(), Roster(("Yan", "Zed"))

    for change in (
        lambda: entries.add_entries(league, [new], by=DESK),
        lambda: entries.replace_entry(first, new, by=DESK),
        lambda: entries.update_entry(first, new, by=DESK),
    ):
        with pytest.raises(Refusal, match=r"marked as over.* under Season › Settings"):
            change()

    assert club.players.count() == 8


def test_a_season_marked_over_refuses_every_change_to_its_play(league, api_as, owner):
    stage, api = league.stages.get(), api_as(owner)
    play_round(stage, 1)
    entries.withdraw(league.entries.last(), by=DESK)
    update_competition(league, name="Winter", asks_confirmation=False, archived=True, by=DESK)
    last_night = league.nights.last().date

    for method, path, body in (
        ("put", "entries/1/withdrawal/", {}),
        ("delete", "entries/4/withdrawal/", {}),
        ("post", "stages/1/matches/1/reset/", {}),
        ("post", "stages/1/matches/1/forfeit/", {"sides": [0]}),
        ("patch", "stages/1/matches/6/", {"date": "2026-07-01"}),
        ("post", "stages/1/rounds/", {"cycles": 2}),
        ("put", "stages/1/rounds/2/state/", {"open": True}),
        ("post", f"nights/{last_night}/call-off/", {}),
        ("post", "bracket/", {}),
    ):
        answer = getattr(api, method)(f"{CLUB}winter/{path}", body, format="json")
        assert "marked as over" in answer.json()["error"]["message"], path
    with pytest.raises(Refusal, match="marked as over"):
        check_in(league, last_night, [league.entries.first().pk])


def test_a_season_marked_over_takes_payments_mends_and_revoking_and_can_be_reopened(league):
    first = league.entries.first()
    entries.update_entry(first, Roster(("Ann", "Cal"), "Acse"), by=DESK)
    purse = set_fees(league, symbol="$", entry_fee=500, night_fee=0, stakes={}, by=DESK)
    update_competition(league, name="Winter", asks_confirmation=False, archived=True, by=DESK)

    record_payment(purse, first, 500, FIRST_NIGHT, by=DESK)
    entries.update_entry(first, Roster(("Ann", "Cal"), "Aces"), mends_spelling=True, by=DESK)
    revoke_card(league.tables.first(), by=DESK)
    update_competition(league, name="Winter", asks_confirmation=False, archived=False, by=DESK)
    entries.withdraw(first, by=DESK)

    assert (first.name, first.payments.count(), first.places.get().withdrawn) == ("Aces", 1, True)


def test_the_desk_of_a_season_marked_over_offers_nothing_that_it_would_refuse(league, desk):
    update_competition(league, name="Winter", asks_confirmation=False, archived=True, by=DESK)

    page, live = desk.get(league.url("manage")), desk.get(league.url("manage-live"))

    assert [each.label for each in buttons_on(page) if "/manage/" in each.address] == []
    assert "<button" not in live.text
    assert "is marked as over" in page.text
    assert "is marked as over" in live.text


def test_not_even_an_organisers_pad_changes_a_season_marked_over(league, api_as, owner):
    game = play_hand(league.stages.get().matches.first())
    update_competition(league, name="Winter", asks_confirmation=False, archived=True, by=DESK)
    game.refresh_from_db()

    line = {"id": uuid4(), "after": game.last, "line": {"adjust": [5, 0]}}
    answer = api_as(owner).post(f"/api/v1/games/{game.pk}/hands/", line, format="json")

    assert "marked as over" in answer.json()["error"]["message"]
    assert game.hands.count() == 1


def test_playoffs_take_no_points_since_no_table_would_show_them(api, desk, owner, league):
    play_round(league.stages.get(), 1)
    api.force_authenticate(owner)
    api.post(f"{CLUB}winter/bracket/", {"seeds": [1, 2, 3, 4]}, format="json")

    added = desk.post(league.url("adjust", 1), {"points": 2, "reason": "Early"})
    total = desk.post(league.url("night-total", 1), {"points": 2, "day": FIRST_NIGHT})

    assert not Adjustment.objects.exists()
    assert not NightTotal.objects.exists()
    assert "has no table" in added.text
    assert "has no table" in total.text
    assert "Add or deduct" not in desk.get(league.url("manage-entry", 1)).text


def test_a_copy_keeps_how_often_pairs_meet_and_how_many_a_night(api, desk, owner, club):
    league = scheduled(start(club), cycles=2, rounds_a_night=3)
    copy = copy_competition(copy_competition(league, "Spring", by=DESK), "Fall", by=DESK)
    assert not copy.nights.exists()

    shown = desk.get(copy.url("manage-schedule")).context["form"].initial
    api.force_authenticate(owner)
    drawn = api.post(f"{CLUB}fall/stages/1/rounds/", {}, format="json").json()["rounds"]

    assert (shown["cycles"], shown["rounds_a_night"]) == (2, 3)
    assert (len(drawn), len({round_["date"] for round_ in drawn})) == (6, 2)
