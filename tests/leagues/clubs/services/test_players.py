import pytest

from leagues.backups.services.deleting import delete_club
from leagues.clubs.services import players
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import add_to_club, merge_players, remove_player, update_player
from leagues.competitions.services.stages import adjust_points
from leagues.core.rosters import read_rosters
from leagues.matches.services.lineups import cancel_substitute, send_substitute
from leagues.matches.services.results import enter_score, open_games
from leagues.models import Club, Partnership, Player, Seat
from scoring.engine import Refusal
from scoring.models import Game
from tests.cast import DESK, entry, meeting, pairs, scheduled, start


def player(club, name):
    return club.players.get(name=name)


def rename(person, name):
    update_player(person, name=name, email="", phone="", retired=False, by=DESK)


def whole_log(club):
    return " ".join(f"{change} {change.before} {change.after}" for change in club.changes.all())


def seat_names(link):
    link.game.refresh_from_db()
    return {name for side in link.game.sides for name in side}


@pytest.fixture
def played(league):
    return enter_score(meeting(league, "Ann & Cal", "Bea & Dov"), [11, 4], by=DESK)


def test_a_pasted_list_adds_each_person_and_pair_once(club):
    add_to_club(
        club, read_rosters("Ann & Cal\n CAL  and ann\nO'Neil, Jr.\nJosé\nJOSE\u0301"), by=DESK
    )

    assert list(map(str, club.players.all())) == ["Ann", "Cal", "José", "O'Neil, Jr."]
    assert list(map(str, club.partnerships.all())) == ["Ann & Cal"]


def test_a_pasted_couple_shares_a_surname_unless_the_club_has_the_plain_name(club):
    add_to_club(club, read_rosters("Al"), by=DESK)

    added = add_to_club(club, read_rosters("Bob & Sue Smith\nAl & Di Wu\nEd\tFay Ito"), by=DESK)

    assert list(map(str, added)) == ["Bob Smith", "Sue Smith", "Al", "Di Wu", "Ed", "Fay Ito"]


def test_a_list_that_overfills_the_club_adds_nobody(club, monkeypatch):
    monkeypatch.setattr(players, "PLAYERS_IN_A_CLUB", 3)

    with pytest.raises(Refusal, match="holds 3 players, and this would make 4"):
        add_to_club(club, read_rosters("Ann & Cal\nBea & Dov"), by=DESK)

    assert not club.players.exists()


def test_a_new_name_reaches_entries_sheets_and_the_log(club, league, played):
    league.refresh_from_db()
    version = league.version

    rename(player(club, "Ann"), "Anna")

    league.refresh_from_db()
    assert league.version > version
    assert entry(league, "Anna & Cal").number == 1
    assert seat_names(played) == {"Anna", "Cal", "Bea", "Dov"}
    assert "Ann &" not in whole_log(club)


def test_a_name_cannot_be_another_players(club, league):
    with pytest.raises(Refusal, match="merge them"):
        rename(player(club, "Ann"), "bea")


def test_merging_moves_every_result(club, league, played):
    spring = scheduled(start(club, names=["Anne & Cal", "Bea & Dov"], name="Spring"))
    later = enter_score(spring.stages.first().matches.get(), [11, 2], by=DESK)

    merge_players(player(club, "Anne"), into=player(club, "Ann"), by=DESK)

    assert player(club, "Ann").seats.count() == 2
    assert "Ann" in seat_names(later)
    assert entry(spring, "Ann & Cal").partnership == entry(league, "Ann & Cal").partnership
    assert Partnership.objects.count() == 4


def test_two_people_in_one_competition_cannot_be_merged(club, league):
    with pytest.raises(Refusal, match="both entered in Winter"):
        merge_players(player(club, "Bea"), into=player(club, "Ann"), by=DESK)


def test_erasing_leaves_the_results_and_no_trace_of_the_name(club, league, played):
    ann = player(club, "Ann")
    update_player(ann, name="Annabel", email="a@example.org", phone="555", retired=False, by=DESK)
    adjust_points(league.stages.first(), league.entries.first(), -1, "Annabel was late", by=DESK)

    erase_player(
        ann, replace=[match.id for match in matches_to_decide(ann) if match.likely], by=DESK
    )

    ann.refresh_from_db()
    assert (ann.name, ann.email, ann.phone) == ("Former player 1", "", "")
    assert "Former player 1" in seat_names(played)
    assert played.game.finished
    assert "Ann" not in whole_log(club)
    assert league.stages.first().adjustments.get().reason == "Former player 1 was late"


def test_only_someone_who_never_played_can_be_removed(club, league):
    [zed] = add_to_club(club, read_rosters("Zed"), by=DESK)
    remove_player(zed, by=DESK)

    with pytest.raises(Refusal, match="Retire or erase"):
        remove_player(player(club, "Ann"), by=DESK)
    assert club.players.count() == 8


def test_a_substitute_takes_the_seat_and_the_entry_keeps_the_match(club, league):
    match = meeting(league, "Ann & Cal", "Bea & Dov")
    [link] = open_games(match)

    substitution = send_substitute(match.night, player(club, "Ann"), "Zed", by=DESK)

    assert seat_names(link) == {"Zed", "Cal", "Bea", "Dov"}
    assert Seat.objects.get(player__name="Zed").substitute_for.name == "Ann"
    cancel_substitute(substitution, by=DESK)
    assert seat_names(link) == {"Ann", "Cal", "Bea", "Dov"}


def test_someone_with_a_bye_can_sit_in_but_not_someone_at_a_table(club):
    league = scheduled(start(club, names=pairs(5)))
    night = league.nights.first()
    resting = night.matches.get(table=None).sides.first().entries.get().players[0]
    absent, busy = (m.sides.first().entries.get().players[0] for m in night.matches.all()[:2])

    with pytest.raises(Refusal, match="already has a seat in Round 1"):
        send_substitute(night, absent, busy.name, by=DESK)
    assert send_substitute(night, absent, resting.name, by=DESK).player == resting


def test_deleting_a_club_leaves_nothing_of_it_and_all_of_another(club, league, played, outsider):
    delete_club(club)

    assert [other.name for other in Club.objects.all()] == ["Elsewhere"]
    assert not Game.objects.exists()
    assert not Player.objects.exists()
