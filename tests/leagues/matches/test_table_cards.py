import re
from io import BytesIO

import pytest
import segno
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from pypdf import PdfReader

from leagues.core.writes import competition_write, match_lock
from leagues.matches.services.results import enter_score, reset_match
from leagues.matches.services.rounds import close_round, open_round
from leagues.matches.table_cards_pdf import cards_pdf
from leagues.models import Match
from tests.cast import DESK, scheduled, start
from tests.leagues.phones import SWEEP, Phone

CARDS = "/c/elks/winter/manage/cards/"


@pytest.fixture
def rounds(league):
    rounds = list(league.stages.get().rounds.all())
    open_round(rounds[0], by=DESK)
    return rounds


@pytest.fixture
def card(league, rounds):
    return f"/t/{league.tables.get(number=2).key}/"


def test_a_card_opens_the_game_at_its_table_and_its_key_goes_no_further(card, rounds):
    phone = Phone().open(card)

    assert phone.win() == [201] * 3
    assert phone.state()["occasion"]["place"] == "Round 1 · Table 2"
    assert rounds[0].matches.get(table__number=2).finished
    assert card.split("/")[2] not in str(phone.state()) + str(phone.cookies)
    assert Phone().open(card).game == phone.game


def test_a_poll_that_finds_nothing_new_reads_no_lines(card, django_assert_max_num_queries):
    phone = Phone().open(card)
    url = f"/g/{phone.game.pk}/pad/state/"
    seen = {"If-None-Match": phone.get(url)["ETag"]}

    with django_assert_max_num_queries(4):
        assert phone.get(url, headers=seen).status_code == 304


def statements(request):
    with CaptureQueriesContext(connection) as queries:
        request()
    return [query["sql"] for query in queries if not re.search("SAVEPOINT|advisory", query["sql"])]


def test_a_scan_and_each_kind_of_hand_make_few_queries(card):
    phone = Phone()

    made = [statements(lambda: phone.open(card)), *(statements(phone.send) for _ in range(3))]

    # The last of each is the test's phone reading its game.
    assert [len(each) - 1 for each in made] == [18, 11, 6, 16]
    written = [sql.split('"')[1] for sql in made[2] if not sql.startswith("SELECT")]
    assert written == ["scoring_game", "scoring_hand"]
    assert not any(sql.startswith('UPDATE "leagues_club"') for sql in made[3])
    assert made[3][-2].startswith('UPDATE "leagues_competition"')


def test_the_live_tables_follow_a_hand_in_mid_game(league, card, client):
    phone, tables = Phone().open(card), league.url("live-tables") + "?live"
    phone.send()
    seen = {"If-None-Match": client.get(tables)["ETag"]}
    assert client.get(tables, headers=seen).status_code == 304

    phone.send()

    assert client.get(tables, headers=seen).status_code == 200


def test_a_shared_lock_is_never_made_exclusive(league):
    with pytest.raises(RuntimeError), match_lock(league.pk, 1), competition_write(league):
        pass


def test_a_round_that_closes_while_a_hand_waits_for_the_lock_holds_it(card, rounds, monkeypatch):
    phone = Phone().open(card)

    def lock_after_the_organiser(*ids):
        close_round(rounds[0], by=DESK)
        return match_lock(*ids)

    monkeypatch.setattr("leagues.matches.game_locks.match_lock", lock_after_the_organiser)

    assert phone.send() == 409
    assert (phone.game.held, phone.game.hands_played) == (1, 0)


def test_a_photograph_of_a_card_is_no_use_once_the_round_is_closed(card, rounds):
    at_home = Phone()
    at_home.game, at_home.last = Phone().open(card).game, None
    close_round(rounds[0], by=DESK)

    assert "Nothing to score at Table 2" in at_home.get(card).text
    assert at_home.send(**{"X-Scoring-Key": card.split("/")[2]}) == 403
    assert not at_home.game.hands.exists()


def test_a_phone_reaches_only_the_game_that_it_was_let_in_to(league, card):
    phone = Phone().open(card)
    phone.game = Phone().open(f"/t/{league.tables.get(number=1).key}/").game

    assert phone.send() == 403


def test_hands_that_arrive_after_the_round_wait_for_the_organiser(card, rounds, desk):
    phone = Phone().open(card)
    close_round(rounds[0], by=DESK)
    open_round(rounds[1], by=DESK)

    assert phone.win() == [409] * 3
    assert (phone.game.totals, phone.game.held) == ([0, 0], 3)
    review = f"/g/{phone.game.pk}/review/"
    choice = {"id": phone.state()["clash"]["id"], "choice": "held"}
    assert phone.post(review, choice).status_code == 403

    assert "3 lines from Phone 1" in desk.get(review).text
    desk.post(review, choice)

    assert rounds[0].matches.get(table__number=2).finished
    assert not rounds[1].matches.exclude(status="ready").exists()


def test_late_hands_that_match_the_slip_leave_the_result_confirmed(card):
    phone = Phone().open(card)
    enter_score(phone.game.link.match, [12, 0], by=DESK)

    phone.win()

    assert (phone.game.hands_played, phone.game.held) == (3, 0)
    assert Match.objects.get(games__game=phone.game).confirmation == "confirmed"


def test_a_phone_left_behind_is_offered_the_current_game(card, rounds):
    phone = Phone().open(card)
    phone.win()
    assert phone.state()["next_step"] == ""
    close_round(rounds[0], by=DESK)
    open_round(rounds[1], by=DESK)
    assert phone.state()["next_step"] == "Go to the next game"

    choices = {choice.place: choice.id for choice in phone.choices()}
    phone.go_on(choices["Round 2 · Table 2"])

    assert phone.state()["occasion"]["place"] == "Round 2 · Table 2"
    assert phone.send() == 201


def test_a_reset_makes_a_new_game_and_the_old_one_takes_no_more_hands(card):
    phone = Phone().open(card)
    old = phone.game
    phone.send()
    reset_match(old.link.match, by=DESK)

    assert (phone.state()["occasion"]["replaced"], phone.send()) == (True, 409)
    assert phone.open(f"/g/{old.pk}/next/", go=1).game != old


@pytest.mark.parametrize(("answer", "status"), [("confirm", "confirmed"), ("dispute", "disputed")])
def test_an_answered_result_is_out_of_the_tables_hands(league, card, answer, status):
    league.asks_confirmation = True
    league.save()
    phone = Phone().open(card)
    phone.win()
    assert phone.state()["occasion"]["confirmation"] == "wanted"

    phone.answer(answer)

    assert phone.state()["occasion"]["confirmation"] == status
    assert phone.send({"undo": str(phone.last)}) == 409
    assert phone.game.finished


def test_a_result_that_changed_after_it_was_shown_is_not_confirmed(card):
    phone = Phone().open(card)
    phone.win()
    phone.game.version -= 1

    phone.answer("confirm")

    assert Match.objects.get(games__game=phone.game).confirmation == ""


def test_a_revoked_card_stops_at_once(card, desk):
    phone = Phone().open(card)

    desk.post(f"{CARDS}2/revoke/")

    assert (phone.send(), phone.get(card).status_code) == (403, 404)


def test_the_nights_code_opens_a_table_until_it_is_changed(rounds, desk):
    code = rounds[0].night.code
    assert code in desk.get(CARDS).text
    phone = Phone().open("/t/", code=f" {code.lower()} ", table=1)
    assert phone.send() == 201

    desk.post(f"{CARDS}code/")

    assert phone.send() == 403


def test_guessing_the_code_is_stopped(rounds, client):
    guesses = [client.post("/t/", {"code": "AAAAAA", "table": 1}).status_code for _ in range(81)]

    assert (guesses[0], 429 in guesses) == (200, True)


def test_a_match_link_works_before_its_round_and_until_it_is_revoked(rounds, desk):
    match = rounds[2].matches.first()
    page = f"{CARDS}match/1/{match.number}/"
    assert f"/m/{match.key}/" in desk.get(page).text
    phone = Phone().open(f"/m/{match.key}/")
    assert phone.send() == 201

    desk.post(page, {"confirmed": "yes"})

    assert phone.send() == 403


def test_each_table_of_a_match_has_its_own_games(club):
    teams = ["Aces: Ann & Bea & Cal & Dov", "Kings: Eve & Fay & Gus & Hal"]
    league = start(club, names=teams, entry_kind="team")
    league.stages.update(tables_per_match=2, games=2)
    open_round(scheduled(league).stages.get().rounds.first(), by=DESK)
    first, second = (Phone().open(f"/t/{table.key}/") for table in league.tables.all())

    second.win()

    assert (first.state()["next_step"], first.game.link.board) == ("", 0)
    second.open(f"/g/{second.game.pk}/next/", go=1)
    assert second.state()["occasion"]["place"] == "Round 1 · Table 2 · Game 2"


def test_a_private_clubs_game_is_read_only_by_those_let_in(club, card):
    club.visibility = "link"
    club.save()
    phone = Phone().open(card)
    page = phone.game.get_absolute_url()

    assert (phone.get(page).status_code, Client().get(page).status_code) == (200, 404)


@pytest.mark.parametrize("line", [SWEEP, None])
def test_a_private_clubs_game_does_not_exist_for_a_stranger_who_writes_to_it(club, card, line):
    club.visibility = "link"
    club.save()
    stranger = Phone()
    stranger.game, stranger.last = Phone().open(card).game, None

    assert stranger.send(line) == 404


def test_cards_print_four_to_a_sheet(league, desk):
    desk.post(CARDS, {"count": 5})

    pages = PdfReader(BytesIO(desk.get(f"{CARDS}print.pdf").content)).pages

    assert [page.extract_text().count("Scan to keep score") for page in pages] == [4, 1]
    assert "Table 5" in pages[1].extract_text()


def test_a_printed_card_has_the_code_of_its_link():
    link = "http://hall.test/t/key/"
    [page] = PdfReader(BytesIO(cards_pdf({1: link}, "Elks", "Winter", "hall.test"))).pages
    boxes = [box for box, operator in page.get_contents().operations if operator == b"re"]
    squares = {(x, y) for x, y, width, height in boxes if width == height == 1}

    matrix = segno.make_qr(link, error="q").matrix
    top = len(matrix) - 1
    assert [[(x, top - y) in squares for x in range(top + 1)] for y in range(top + 1)] == [
        list(row) for row in matrix
    ]
