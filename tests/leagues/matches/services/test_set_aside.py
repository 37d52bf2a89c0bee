"""A phone opens a game and loses its signal, and then the game's match leaves the draw."""

from io import BytesIO

import pytest

from leagues.backups.archive.zip_file import write_archive
from leagues.backups.services.deleting import delete_club
from leagues.backups.services.restoring import restore_upload
from leagues.clubs.services.erasing import erase_player
from leagues.clubs.services.players import is_removable, remove_player
from leagues.competitions.services.attendance import check_out
from leagues.competitions.services.entries import add_entries, remove_entry
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.files.services.undoing import undo_import
from leagues.matches.services.results import reset_match
from leagues.matches.services.rounds import open_round
from leagues.models import MatchGame
from leagues.nights.services.draws import (
    propose,
    publish,
    take_back,
)
from leagues.nights.services.open_play import cancel_open_game, start_open_game
from scoring.models import Game
from tests.cast import DESK, meeting
from tests.leagues.files.services.scenes import HEADINGS, load
from tests.leagues.knockouts.scenes import started, win
from tests.leagues.nights.scenes import draw_round, gather, play_out
from tests.leagues.phones import Phone

SCREEN = "/c/elks/winter/manage/"
HELD = [409] * 3


def at_table(stage, number):
    return Phone().open(f"/t/{stage.competition.tables.get(number=number).key}/")


def redraw(stage):
    proposal = propose(stage, tonights_date(stage.competition.club), redraw=True)
    return publish(stage, proposal, whole_night=True, by=DESK)


def open_game(stage, first):
    one, two, three, four = stage.competition.entries.all()[first : first + 4]
    today = tonights_date(stage.competition.club)
    return start_open_game(stage, today, [[one, two], [three, four]], by=DESK)


@pytest.fixture
def social(club):
    stage = gather(club, 12, rounds=3)
    draw_round(stage)
    return stage


def test_hands_sent_after_a_redraw_go_to_the_organiser_and_the_phone_moves_on(social, desk):
    phone = at_table(social, 2)
    round_ = redraw(social)

    assert phone.win() == HELD
    assert phone.game.held == 3
    state = phone.state()
    assert (state["occasion"]["replaced"], state["next_step"]) == (True, "Go to the next game")
    assert f"/g/{phone.game.pk}/review/" in desk.get(SCREEN).text
    assert "Hands for a game that was set aside" in desk.get(SCREEN).text
    assert at_table(social, 2).game != phone.game
    assert set(round_.matches.values_list("status", flat=True)) == {"ready"}


def test_they_outlive_their_table_and_a_second_redraw_and_follow_an_erasure(social, club):
    phone = at_table(social, 3)
    check_out(social.competition.entries.first(), tonights_date(club), by=DESK)
    redraw(social)
    phone.win()

    assert redraw(social).number == 1
    erase_player(club.players.get(name=phone.game.sides[0][0]), by=DESK)

    link = MatchGame.objects.get(game=phone.game)
    assert (link.game.held, link.table.number) == (3, 3)
    assert link.game.sides[0][0] == "Former player 1"


def test_a_round_that_is_taken_back_still_takes_late_hands(social):
    play_out(social.matches)
    draw_round(social)
    phone = at_table(social, 1)

    take_back(social, by=DESK)

    assert social.rounds.count() == 1
    assert phone.win() == HELD


def test_hands_reach_the_organiser_when_no_match_is_left(social, desk, club):
    phone = at_table(social, 1)
    take_back(social, by=DESK)

    assert not social.matches.exists()
    assert phone.win() == HELD
    assert phone.state()["occasion"]["replaced"]
    review = f"/g/{phone.game.pk}/review/"
    assert review in desk.get(SCREEN).text

    desk.post(review, {"id": phone.state()["clash"]["id"], "choice": "held"})

    assert review not in desk.get(SCREEN).text
    assert phone.game.get_absolute_url() in desk.get(f"{SCREEN}cards/").text
    assert "12" in desk.get(phone.game.get_absolute_url()).text
    delete_club(club)
    assert not Game.objects.exists()


def test_a_game_with_no_match_is_in_the_backup(social, club):
    phone, file = at_table(social, 1), BytesIO()
    take_back(social, by=DESK)
    write_archive(file, club)

    restore_upload(file, owner=club.memberships.get().user, replace=True)

    assert phone.win() == HELD


def test_a_match_that_leaves_a_bracket_keeps_its_game_and_its_link(club, desk):
    stage = started(club, 2, double=True)
    win(stage, 1)
    win(stage, 2, side=1)
    phone = Phone().open(f"/m/{stage.matches.get(number=3).key}/")

    win(stage, 2, side=0)

    assert stage.matches.count() == 2
    assert phone.win() == HELD
    assert f"/g/{phone.game.pk}/review/" in desk.get("/c/elks/cup/manage/", follow=True).text


def test_a_removed_matchs_link_can_be_revoked(social, desk):
    key = social.matches.get(table__number=1).key
    phone = Phone().open(f"/m/{key}/")
    take_back(social, by=DESK)
    revoke = f"{SCREEN}cards/game/{phone.game.pk}/revoke/"
    assert revoke in desk.get(f"{SCREEN}cards/").text
    assert phone.send() == 409

    desk.post(revoke)

    assert (phone.send(), phone.send(**{"X-Scoring-Key": key})) == (403, 403)
    assert Phone().get(f"/g/{phone.game.pk}/pad/", {"key": key}).status_code == 403
    assert revoke not in desk.get(f"{SCREEN}cards/").text


def test_a_round_whose_only_hands_were_reset_can_be_drawn_again(social):
    phone = at_table(social, 1)
    phone.send()
    reset_match(phone.game.link.match, by=DESK)

    assert redraw(social).number == 1
    assert MatchGame.objects.get(detached=True).game.totals == [4, 0]


def test_a_match_link_follows_its_pairs_into_a_new_schedule(league):
    old = meeting(league, "Ann & Cal", "Eve & Fay")
    phone = Phone().open(f"/m/{old.key}/")

    add_entries(league, [Roster(("Ida", "Joe"))], by=DESK)

    new = meeting(league, "Ann & Cal", "Eve & Fay")
    assert new != old
    assert phone.win() == HELD
    assert phone.game.link.match == new
    assert Phone().open(f"/m/{old.key}/").win() == [201] * 3


def test_a_cancelled_game_of_open_play_still_takes_late_hands(club):
    stage = gather(club, 8, "open-play")
    mistake, _ = open_game(stage, 0), open_game(stage, 4)
    phone = at_table(stage, 1)

    cancel_open_game(mistake, by=DESK)

    assert stage.matches.count() == 1
    assert phone.win() == HELD


@pytest.mark.parametrize("page", ["draw/?redraw", "draw/take-back/"])
def test_the_organiser_is_told_first_which_tables_have_a_pad_open(social, desk, page):
    assert "A score pad is open" not in desk.get(SCREEN + page).text
    at_table(social, 3), at_table(social, 1)

    assert "A score pad is open at tables 1 and 3." in desk.get(SCREEN + page).text


def test_a_match_link_still_brings_late_hands_when_its_sides_no_longer_meet(social, club):
    old = social.matches.get(table__number=1)
    phone, stranger = Phone().open(f"/m/{old.key}/"), Phone()
    stranger.game, stranger.last = phone.game, None
    check_out(old.sides.get(position=0).entries.first(), tonights_date(club), by=DESK)

    redraw(social)
    redraw(social)

    assert phone.win() == HELD
    assert stranger.send() == 403


def test_a_mistyped_player_can_be_removed_after_their_pad_was_opened(league):
    [typo] = add_entries(league, [Roster(("Typo", "Joe"))], by=DESK)
    Phone().open(f"/m/{meeting(league, 'Ann & Cal', 'Typo & Joe').key}/")
    remove_entry(typo, by=DESK)
    player = league.club.players.get(name="Typo")

    assert is_removable(player)
    remove_player(player, by=DESK)

    assert not league.club.players.filter(name="Typo").exists()


@pytest.mark.parametrize("reset_first", [False, True])
def test_undoing_an_import_keeps_late_hands(club, reset_first):
    stage = gather(club, 8, "open-play")
    kept, mistake = open_game(stage, 0), open_game(stage, 4)
    phone = at_table(stage, 2)
    batch = load(stage.competition, f"{HEADINGS}2026-01-06,A & B,11,C & D,7")
    if reset_first:
        phone.send()
        reset_match(mistake, by=DESK)
    cancel_open_game(mistake, by=DESK)
    phone.send()

    undo_import(batch, by=DESK)

    assert list(stage.matches.all()) == [kept]
    assert stage.competition.games.get(detached=True).game.held == 1


def test_undoing_an_import_keeps_an_imported_game_that_a_phone_opened(league):
    match = meeting(league, "Ann & Cal", "Bea & Dov")
    batch = load(league, f"{HEADINGS}{match.night},Ann & Cal,11,Bea & Dov,7")
    match.refresh_from_db()
    open_round(match.round, by=DESK)
    phone = at_table(match.stage, match.table.number)

    undo_import(batch, by=DESK)

    match.refresh_from_db()
    assert (match.status, phone.send()) == ("ready", 409)
