"""Open play: one seat for each person, and pages with no rounds in them."""

import re
from datetime import timedelta

import pytest

from leagues.core.tonight import tonights_date
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import enter_score, postpone_match, reset_match
from leagues.nights.services.open_play import cancel_open_game, start_open_game
from scoring.engine import Refusal
from tests.cast import DESK, entry
from tests.leagues.nights.scenes import gather

API = "/api/v1/clubs/elks/competitions/winter/"


@pytest.fixture
def stage(club):
    return gather(club, 8, "open-play")


def seat(stage, *sides, days_ago=0):
    entries = {entry.number: entry for entry in stage.competition.entries.all()}
    chosen = [[entries[number] for number in side] for side in sides]
    day = tonights_date(stage.competition.club) - timedelta(days=days_ago)
    return start_open_game(stage, day, chosen, by=DESK)


def player(stage, number):
    return entry(stage.competition, f"Player {number:02}").players[0]


def test_games_take_the_lowest_free_table(stage):
    first, cutthroat = seat(stage, (1, 2), (3, 4)), seat(stage, (5,), (6,), (7,))
    enter_score(first, (11, 3), by=DESK)
    rematch = seat(stage, (1, 2), (3, 4))

    assert [match.table.number for match in (first, cutthroat, rematch)] == [1, 2, 1]
    assert rematch != first
    assert cutthroat.games.get().game.sides == [["Player 05"], ["Player 06"], ["Player 07"]]


def test_a_double_click_starts_one_game(stage):
    assert seat(stage, (1, 2), (3, 4)) == seat(stage, (1, 2), (3, 4))


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        ([(1, 2), (3, 1)], "Player 01 is chosen twice"),
        ([(1, 2), (3,)], "same number of players"),
        ([(1, 2)], "at least two sides"),
    ],
)
def test_a_table_that_cannot_play_is_refused_and_leaves_nothing(stage, sides, message):
    with pytest.raises(Refusal, match=message):
        seat(stage, *sides)
    assert not stage.matches.exists()


def test_only_a_blank_game_can_be_cancelled(stage):
    played, blank = seat(stage, (1,), (2,)), seat(stage, (3,), (4,))
    enter_score(played, (11, 3), by=DESK)

    cancel_open_game(blank, by=DESK)
    with pytest.raises(Refusal, match="has begun"):
        cancel_open_game(played, by=DESK)

    assert list(stage.matches.all()) == [played]


def test_someone_at_a_table_is_not_seated_at_another_until_their_game_is_over(stage):
    seat(stage, (1,), (8,), days_ago=7)
    first = seat(stage, (1, 2), (3, 4))

    with pytest.raises(Refusal, match="Player 04 is playing at table 1"):
        seat(stage, (4,), (5,))
    enter_score(first, (11, 3), by=DESK)

    assert seat(stage, (4,), (5,)).table.number == 1


def test_a_substitute_has_one_seat_too(stage):
    night = seat(stage, (1,), (2,)).night
    send_substitute(night, player(stage, 1), "Player 03", by=DESK)

    with pytest.raises(Refusal, match="Player 03 is playing at table 1"):
        seat(stage, (3,), (4,))
    seat(stage, (4,), (5,))
    with pytest.raises(Refusal, match="Player 04 already has a seat"):
        send_substitute(night, player(stage, 2), "Player 04", by=DESK)


@pytest.mark.parametrize("following", [((1,), (3,)), ((3,), (4,))], ids=["player", "table"])
def test_a_game_that_is_reset_takes_no_table_or_player_from_a_later_one(stage, following):
    first = seat(stage, (1,), (2,))
    enter_score(first, (11, 3), by=DESK)
    later = seat(stage, *following)

    reset_match(first, by=DESK)

    assert list(stage.matches.exclude(table=None)) == [later]
    enter_score(first, (3, 11), by=DESK)


def test_a_game_moved_to_tonight_takes_no_table_or_player_either(stage):
    old, tonights = seat(stage, (1,), (2,), days_ago=7), seat(stage, (1,), (3,))

    postpone_match(old, tonights.night.date, by=DESK)

    assert list(stage.matches.exclude(table=None)) == [tonights]


def test_the_api_starts_and_cancels_a_game(stage, desk):
    def post(*sides):
        return desk.post(f"{API}stages/1/open-games/", {"sides": sides}, "application/json")

    started = post([1, 2], [3, 4])

    assert (started.status_code, started.json()["tables"]) == (201, [1])
    assert [post([1], [5]).status_code, post([6], [99]).status_code] == [400, 400]
    assert desk.delete(f"{API}stages/1/open-games/1/").status_code == 204
    assert not stage.matches.exists()


PAGES = (
    *("competition", "schedule", "live-tables", "tv", "season-statistics", "printables"),
    *("print-seating", "print-slips", "print-sheets", "print-schedule", "print-standings"),
    *("manage", "manage-entries", "manage-schedule", "manage-settings", "table-cards", "slips"),
)


@pytest.mark.parametrize("played", [False, True])
def test_no_page_talks_of_rounds(stage, desk, played):
    url = stage.competition.url
    pages = [*map(url, PAGES), url("entry", 1), url("entry", 8), url("manage-entry", 1)]
    pages += [url("withdraw", 1), url("stage-ranking", 1)]
    if played:
        enter_score(seat(stage, (1,), (2,)), (11, 3), by=DESK)
        night = seat(stage, (1,), (3,)).night.date
        pages += [url(name, 1, 2) for name in ("match", "manage-match", "manage-match-link")]
        pages += [url("finish-night", night), url("recap", night)]
    pages.append(f"/t/{stage.competition.tables.get_or_create(number=2)[0].key}/")

    talk = {
        page: re.findall(
            r".*\b(?:rounds?|drawn? (?:yet|them))\b.*", re.sub("<[^>]*>", " ", text), re.I
        )
        for page in pages
        for text in [desk.get(page, follow=True).text]
    }

    assert {page: lines for page, lines in talk.items() if lines} == {}
