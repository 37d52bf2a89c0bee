import pytest

from leagues.clubs.services.erasing import erase_player
from leagues.clubs.services.players import add_to_club, merge_players
from leagues.core.rosters import Roster
from leagues.matches.services.lineups import (
    cancel_substitute,
    send_substitute,
    take_back_substitute,
)
from leagues.models import Seat, Substitution
from scoring.models import Game
from tests.cast import DESK, FIRST_NIGHT
from tests.leagues.scores import play_round


def everything(club):
    seats = Seat.objects.values_list("link", "side", "position", "player", "substitute_for")
    sheets = Game.objects.order_by("pk").values_list("sides")
    return set(seats), list(sheets), list(club.players.all()), Substitution.objects.count()


@pytest.mark.parametrize("name", ["Ida", "Someone New"])
def test_a_substitute_taken_back_leaves_everything_as_it_was(desk, club, league, name):
    play_round(league.stages.get(), 1)
    add_to_club(club, [Roster(("Ida",))], by=DESK)
    before, ann = everything(club), club.players.get(name="Ann")
    made = send_substitute(league.nights.first(), ann, name, whole_night=True, by=DESK)
    assert everything(club)[0] != before[0]

    address = f"{league.url('take-back-substitute')}?night={FIRST_NIGHT}"
    desk.post(f"{address}&player={made.player_id}", {"absent": ann.pk})

    assert everything(club) == before


def test_one_who_has_left_the_seat_is_still_listed_and_can_be_taken_back(desk, club, league):
    night, ann = league.nights.first(), club.players.get(name="Ann")
    made = send_substitute(night, ann, "Ida", by=DESK)
    play_round(league.stages.get(), 1)
    cancel_substitute(made, by=DESK)
    assert "Ida for Ann" in desk.get(f"{league.url('manage')}?night={FIRST_NIGHT}").text

    address = f"{league.url('take-back-substitute')}?night={FIRST_NIGHT}"
    desk.post(f"{address}&player={made.player_id}", {"absent": ann.pk})

    assert (ann.seats.count(), made.player.seats.count()) == (1, 0)


@pytest.mark.parametrize("names", [("Idda", "Ida"), ("Ida", "Idda")])
def test_taking_back_keeps_a_member_who_was_merged_with_the_substitute(club, league, names):
    night, ann = league.nights.first(), club.players.get(name="Ann")
    add_to_club(club, [Roster(("Ida",))], by=DESK)
    send_substitute(night, ann, "Idda", by=DESK)
    duplicate, kept = (club.players.get(name=name) for name in names)
    merge_players(duplicate, into=kept, by=DESK)

    take_back_substitute(night, ann, kept, by=DESK)

    assert club.players.filter(name=names[1]).exists()


def test_taking_back_keeps_the_record_that_the_substitute_was_erased(club, league):
    night, ann = league.nights.first(), club.players.get(name="Ann")
    ida = send_substitute(night, ann, "Ida", by=DESK).player
    erase_player(ida, by=DESK)

    take_back_substitute(night, ann, ida, by=DESK)

    assert club.players.filter(name="Former player 1").exists()


def test_the_api_seats_lists_and_takes_back_a_substitute(api, owner, club, league):
    play_round(league.stages.get(), 1)
    before, ann = everything(club), club.players.get(name="Ann")
    address = f"/api/v1/clubs/elks/competitions/winter/nights/{FIRST_NIGHT}/substitutes/"
    api.force_authenticate(owner)

    api.put(f"{address}{ann.pk}/", {"name": "Ida", "whole_night": True}, format="json")
    [listed] = api.get(address).json()["substitutes"]
    assert (listed["player"]["name"], listed["sitting_in"]) == ("Ida", True)
    api.post(f"{address}{ann.pk}/take-back/", {"player": listed["player"]["id"]}, format="json")
    assert everything(club) == before

    api.put(f"{address}{ann.pk}/", {"name": "Ida"}, format="json")
    api.delete(f"{address}{ann.pk}/")
    assert api.get(address).json()["substitutes"] == []
