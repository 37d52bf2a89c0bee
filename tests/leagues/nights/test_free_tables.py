"""Starting a game of open play with a table's card."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection
from django.test import Client

from leagues.competitions.services.attendance import check_out
from leagues.competitions.services.nights import finish_night
from leagues.core.tonight import tonights_date
from leagues.matches.services.table_cards import revoke_card, revoke_code
from leagues.models import Club
from leagues.nights.services.open_play import set_night_opened
from tests.cast import DESK, entry
from tests.leagues.nights.scenes import gather
from tests.leagues.phones import Phone
from tests.page_forms import button_on, buttons_on

FOUR = ("Player 01", "Player 02", "Player 03", "Player 04")
OTHERS = ("Player 05", "Player 06", "Player 07", "Player 08")


class Scorer(Phone):
    def scan(self, stage, table=1):
        key = stage.competition.tables.get(number=table).key
        self.page = self.get(f"/t/{key}/", follow=True)
        return self

    def links(self):
        found = re.findall(r'href="(\?[^"]*)">([^<]*)</a>', self.page.text)
        return {label: unescape(query) for query, label in found}

    def tap(self, *labels):
        for label in labels:
            self.page = self.get(self.page.request["PATH_INFO"] + self.links()[label], follow=True)
        return self

    def start(self):
        button = button_on(self.page, "free-table")
        return self.open(button.address, **button.fields)

    def refusal(self):
        button = button_on(self.page, "free-table")
        return self.post(button.address, button.fields, follow=True).text


@pytest.fixture
def stage(club):
    Club.objects.filter(pk=club.pk).update(visibility=Club.Visibility.LINK)
    stage = gather(club, 8, "open-play")
    set_night_opened(stage, tonights_date(club), opened=True, by=DESK)
    return stage


def test_four_taps_and_start_make_a_game_that_the_phone_scores_and_plays_again(stage):
    phone = Scorer().scan(stage, table=2).tap("Player 03", "Player 01", "Player 04")
    assert not buttons_on(phone.page)
    assert "Player 03" not in phone.links()

    phone.tap("Undo", "Player 02", "Player 05").start()

    assert phone.game.sides == [["Player 01", "Player 03"], ["Player 02", "Player 05"]]
    assert phone.win() == [201] * 3
    first = phone.game
    assert (
        phone.scan(stage, table=2).tap("Its score").page.request["PATH_INFO"].count(str(first.pk))
    )
    phone.scan(stage, table=2).tap("Same players again").start()
    assert (phone.game != first, phone.game.sides) == (True, first.sides)
    assert [match.table.number for match in stage.matches.all()] == [2, 2]


def test_a_finished_pad_leads_to_a_new_game_at_its_table_while_the_night_is_open(stage):
    phone = Scorer().scan(stage, table=2).tap(*FOUR).start()
    phone.win()
    first, onward = phone.game, f"/g/{phone.game.pk}/next/"
    assert phone.state()["next_step"] == "Start a new game"

    phone.page = phone.post(onward, follow=True)
    phone.tap("Same players again").start()

    assert (phone.game != first, phone.game.link.table.number) == (True, 2)
    phone.win()
    set_night_opened(stage, tonights_date(stage.competition.club), opened=False, by=DESK)
    assert phone.state()["next_step"] == ""


def test_three_can_play_each_for_themselves(stage):
    phone = Scorer().scan(stage).tap("Each for themselves", *FOUR[:3]).start()

    assert phone.game.sides == [[name] for name in FOUR[:3]]


def test_the_organiser_opens_the_night_and_until_then_a_card_shows_no_names(club, desk):
    stage = gather(club, 8, "open-play")
    stage.competition.tables.create(number=1)
    assert "Player 01" not in Scorer().scan(stage).page.text

    button = button_on(desk.get(stage.competition.url("manage")), "open-night")
    desk.post(button.address, button.fields)

    assert "Player 01" in Scorer().scan(stage).links()


def close_by_api(stage, desk):
    night = stage.competition.nights.get()
    address = f"/api/v1/clubs/elks/competitions/winter/nights/{night}/opened/"
    assert desk.get(address).json() == {"opened": True}
    desk.put(address, {"opened": False}, content_type="application/json")


def club_of(stage):
    return stage.competition.club


ENDINGS = {
    "closed": close_by_api,
    "finished": lambda stage, _: finish_night(stage.competition.nights.get(), by=DESK),
    "revoked": lambda stage, _: revoke_card(stage.competition.tables.first(), by=DESK),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_page_left_open_starts_nothing_and_shows_no_names_afterwards(stage, desk, ending):
    phone = Scorer().scan(stage).tap(*FOUR)

    ENDINGS[ending](stage, desk)

    assert "Player 0" not in phone.refusal()
    assert not stage.matches.exists()


def test_the_night_is_open_until_5_am_and_a_page_from_it_is_stale_on_the_next(stage, set_day):
    tonight = tonights_date(club_of(stage))
    late = Scorer().scan(stage, table=2).tap(*OTHERS)
    set_day(tonight + timedelta(days=1), hour=4)
    assert Scorer().scan(stage).tap(*FOUR).start().game.link.date == tonight

    set_day(tonight + timedelta(days=1), hour=5)
    assert "not open for games" in late.refusal()
    set_night_opened(stage, tonight + timedelta(days=1), opened=True, by=DESK)

    assert "has changed since that page" in late.refusal()
    assert "Player 01" in Scorer().scan(stage).links()


def test_a_private_clubs_names_need_the_cards_own_address(stage):
    address = Scorer().scan(stage).page.request["PATH_INFO"]
    forged = Client().get(f"{address[:-3]}xx/")

    assert (forged.status_code, "Player 0" in forged.text) == (404, False)
    assert "no-store" in Client().get(address)["Cache-Control"]


def test_the_nights_code_starts_a_game_until_it_is_changed(stage):
    night, phone = stage.competition.nights.get(), Scorer()
    phone.page = phone.post("/t/", {"code": night.code, "table": 2}, follow=True)
    address = phone.page.request["PATH_INFO"]

    assert phone.tap(*FOUR).start().send() == 201
    revoke_code(night, by=DESK)
    assert phone.get(address).status_code == 404


def test_a_second_tap_or_a_second_phone_with_the_same_players_joins_the_one_game(stage):
    one, other = Scorer().scan(stage).tap(*FOUR), Scorer().scan(stage).tap(*FOUR[::-1])

    games = {one.start().game, one.start().game}
    one.send()

    assert games == {other.start().game}
    assert stage.matches.count() == 1


def test_a_page_from_before_a_game_starts_no_second_one_after_it(stage):
    phone = Scorer().scan(stage).tap(*FOUR)
    phone.start().win()

    assert "has changed since that page" in phone.refusal()
    assert stage.matches.count() == 1


def test_wrong_players_are_put_right_until_the_first_hand_and_only_by_someone_who_saw_them(stage):
    unaware = Scorer().scan(stage).tap(*OTHERS[:3])
    phone = Scorer().scan(stage).tap(*FOUR).start()
    assert "Keep score" in unaware.tap(OTHERS[3]).links()

    phone.scan(stage).tap("Choose other players", *FOUR[:3], "Player 05").start()
    slow = Scorer().scan(stage).tap("Choose other players", *OTHERS)
    phone.send()

    assert "has changed since that page" in slow.refusal()
    assert stage.matches.get().games.get().game == phone.game


def test_those_who_are_playing_or_away_cannot_be_chosen(stage):
    slow = Scorer().scan(stage, table=2).tap("Player 01", *OTHERS[:3])
    slower = Scorer().scan(stage, table=2).tap(*OTHERS)
    Scorer().scan(stage).tap(*FOUR).start()
    check_out(entry(stage.competition, "Player 08"), tonights_date(club_of(stage)), by=DESK)

    assert "Player 01 is playing at table 1" in slow.refusal()
    assert "Player 08 is marked away" in slower.refusal()
    offered = Scorer().scan(stage, table=2).links()
    assert [name for name in offered if name.startswith("Player")] == list(OTHERS[:3])


@pytest.mark.parametrize(("table", "players"), [(1, OTHERS), (2, FOUR)], ids=["table", "players"])
def test_two_phones_at_once_share_no_table_and_no_player(transactional_db, stage, table, players):
    phones = [Scorer().scan(stage).tap(*FOUR), Scorer().scan(stage, table).tap(*players)]

    def press(phone):
        button = button_on(phone.page, "free-table")
        try:
            return phone.post(button.address, button.fields).url.startswith("/g/")
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(press, phones)) == [False, True]
    assert stage.matches.count() == 1
