import pytest

from leagues.competitions.services import entries
from leagues.competitions.services.competitions import copy_competition, update_competition
from leagues.core.rosters import Roster
from leagues.models import Adjustment, NightTotal
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.leagues.scores import play_round

CLUB = "/api/v1/clubs/elks/competitions/"


def test_a_season_marked_over_takes_nobody_new(club, league):
    update_competition(league, name="Winter", asks_confirmation=False, archived=True, by=DESK)
    first, new = league.entries.first(), Roster(("Yan", "Zed"))

    for change in (
        lambda: entries.add_entries(league, [new], by=DESK),
        lambda: entries.replace_entry(first, new, by=DESK),
        lambda: entries.update_entry(first, new, by=DESK),
    ):
        with pytest.raises(Refusal, match="marked as over"):
            change()

    assert club.players.count() == 8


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
