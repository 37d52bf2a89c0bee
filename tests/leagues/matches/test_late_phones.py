"""What a card and its phones can still do as time passes. Every test starts at noon."""

from datetime import timedelta

import pytest
from django.utils import timezone

from leagues.core.tonight import tonights_date
from leagues.matches.services.results import enter_score, postpone_match
from leagues.matches.services.rounds import open_round
from leagues.nights.services.open_play import start_open_game
from tests.cast import DESK, scheduled, start
from tests.leagues.knockouts.scenes import started, win
from tests.leagues.nights.scenes import gather
from tests.leagues.phones import Phone

SCREEN = "/c/elks/winter/manage/"


@pytest.fixture
def wait(monkeypatch):
    def move_the_clock(**span):
        later = timezone.now() + timedelta(**span)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return move_the_clock


def tonights(club, **answers):
    """The first match of a league whose first round is tonight, and open."""
    stage = scheduled(start(club, **answers), tonights_date(club)).stages.get()
    open_round(stage.rounds.first(), by=DESK)
    return stage.matches.get(round__number=1, table__number=1)


def card(match):
    return f"/t/{match.table.key}/"


def admits(match):
    code = {"code": match.night.code, "table": match.table.number}
    by_card, by_code = Phone().get(card(match)), Phone().post("/t/", code)
    assert by_card.status_code == by_code.status_code
    return by_card.status_code == 302


def test_a_card_admits_until_five_and_an_offline_phone_delivers_after_that(club, wait):
    match = tonights(club)
    offline = Phone().open(card(match))
    wait(hours=16, minutes=50)
    assert admits(match)

    wait(minutes=20)

    assert not admits(match)
    assert offline.win() == [201] * 3
    assert offline.send({"undo": str(offline.last)}) == 201


def test_open_play_admits_on_its_night_and_delivers_the_next_day(club, wait):
    stage = gather(club, 4, "open-play")
    players = list(stage.competition.entries.all())
    match = start_open_game(stage, tonights_date(club), [players[:2], players[2:]], by=DESK)
    offline = Phone().open(card(match))

    wait(days=1)
    assert (admits(match), offline.send()) == (False, 201)
    wait(days=1)
    assert offline.send() == 409


def test_a_postponed_match_admits_on_its_own_night(club, wait):
    match = tonights(club)
    postpone_match(match, tonights_date(club) + timedelta(days=2), by=DESK)
    assert not admits(match)

    wait(days=2)

    assert admits(match)


def test_the_code_on_the_desk_opens_last_weeks_round_once_it_plays_on(club, desk, wait):
    match = tonights(club)
    wait(days=7)
    code = match.stage.rounds.get(number=2).night.code
    assert code in desk.get(SCREEN).text
    assert "No game is open" in Phone().post("/t/", {"code": code, "table": 1}).text

    assert (
        "will open the games of Round 1" in desk.post(f"{SCREEN}cards/play-on/", follow=True).text
    )

    phone = Phone().open("/t/", code=code, table=1)
    assert (phone.send(), phone.game.pk) == (201, match.games.get().game_id)
    next_weeks = match.stage.rounds.get(number=3).night.code
    assert "No game is open" in Phone().post("/t/", {"code": next_weeks, "table": 1}).text


def test_a_bracket_goes_into_a_second_day_when_the_director_says_so(club, desk, wait):
    match = started(club, 4).matches.first()
    wait(days=1)
    play_on = "/c/elks/cup/manage/cards/play-on/"
    assert "earlier night" in Phone().get(card(match)).text
    assert play_on in desk.get("/c/elks/cup/manage/", follow=True).text
    assert "Semi-finals and Final" in desk.get(play_on).text

    desk.post(play_on)

    assert admits(match)
    assert play_on not in desk.get("/c/elks/cup/manage/", follow=True).text


@pytest.mark.parametrize("way_in", ["card", "link"])
@pytest.mark.parametrize(("choice", "stands"), [("sheet", True), ("held", False)])
def test_a_change_ten_minutes_after_the_end_waits_for_the_organiser(
    club, desk, wait, way_in, choice, stands
):
    match = tonights(club)
    phone = Phone().open(card(match) if way_in == "card" else f"/m/{match.key}/")
    phone.win()
    last_hand, review = str(phone.last), f"/g/{phone.game.pk}/review/"
    wait(minutes=9)
    mended = {"correct": last_hand, "line": {"bidder": 0, "bid": 3, "taken": [4, 0]}}
    assert phone.send(mended) == 201
    wait(minutes=2)

    assert phone.send({"undo": last_hand}) == 409

    answer = {"id": phone.state()["clash"]["id"], "choice": choice}
    assert phone.post(review, answer).status_code == 403
    assert phone.game.finished
    assert review in desk.get(SCREEN).text
    assert f'href="{SCREEN}">Back to the desk' in desk.post(review, answer, follow=True).text
    match.refresh_from_db()
    assert match.finished == stands
    assert review not in desk.get(SCREEN).text


@pytest.mark.parametrize("hands_first", [False, True])
def test_an_organisers_score_in_a_best_of_three_is_not_the_tables_to_change(club, hands_first):
    match = tonights(club, games=3)
    phone = Phone().open(card(match))
    if hands_first:
        phone.win()
    enter_score(match, [12, 0], link=phone.game.link, by=DESK)
    phone.last = phone.state()["last"]

    assert phone.send({"final": [3, 11]}) == 409
    phone.last = phone.state()["last"]
    assert phone.send({"undo": phone.last}) == 409

    assert phone.game.totals == [12, 0]
    assert phone.go_on().send() == 201


def test_hands_that_bear_out_a_slip_do_not_reopen_it(club):
    match = tonights(club, games=3)
    phone = Phone().open(card(match))
    enter_score(match, [12, 0], by=DESK)
    phone.win()

    assert (phone.game.hands_played, phone.game.held) == (3, 0)
    assert phone.send({"undo": str(phone.last)}) == 409


def test_a_result_can_be_confirmed_after_the_time_to_change_it(club, wait):
    match = started(club, 4).matches.first()
    phone = Phone().open(card(match))
    phone.win()
    wait(minutes=30)

    phone.answer("confirm")
    phone.answer("dispute")

    assert phone.state()["occasion"]["confirmation"] == "confirmed"


def test_accepting_a_change_that_would_reset_later_matches_says_so(club, desk):
    stage = started(club, 4)
    phone = Phone().open(card(stage.matches.first()))
    phone.win()
    phone.answer("confirm")
    win(stage, 2), win(stage, 3)
    phone.send({"final": [0, 11]})
    answer = {"id": phone.state()["clash"]["id"], "choice": "held"}

    page = desk.post(f"/g/{phone.game.pk}/review/", answer, follow=True)

    assert "would reset later matches" in page.text
    phone.game.refresh_from_db()
    assert (phone.game.totals, phone.game.held) == ([12, 0], 1)
