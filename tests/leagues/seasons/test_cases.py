"""What happens to real clubs, one case at a time."""

from datetime import timedelta

import pytest

from leagues.competitions.services.attendance import active_entries, ticks
from leagues.competitions.services.entries import add_entries, rejoin, replace_entry, withdraw
from leagues.competitions.services.nights import call_off, finish_night
from leagues.core.rosters import Roster
from leagues.matches.queries import list_matches
from leagues.matches.services.results import enter_score, forfeit, postpone_match, reset_match
from leagues.matches.services.rounds import open_round
from leagues.matches.table_keys import playing_tonight
from leagues.standings.queries import standings_for
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.leagues.scores import play_round
from tests.reading import words
from tests.tabs import Tab

LATE = Roster(("Ivy", "Jon"))
API = "/api/v1/clubs/elks/competitions/winter/"


def week(number, days=0):
    return FIRST_NIGHT + timedelta(weeks=number, days=days)


@pytest.fixture
def season(club, set_day):
    def begin(count=6, games=1, **plan):
        set_day(FIRST_NIGHT)
        return scheduled(start(club, names=pairs(count), games=games), **plan).stages.get()

    return begin


@pytest.fixture
def play(set_day):
    def play_nights(stage, *numbers):
        for number in numbers:
            set_day(stage.rounds.get(number=number).night.date)
            play_round(stage, number)

    return play_nights


def pair(stage, number):
    return stage.competition.entries.get(number=number)


def matches(stage, **only):
    return list_matches(stage.matches.filter(**only))


def days(stage):
    return [round_.night.date for round_ in stage.rounds.all()]


def test_a_late_pair_leaves_a_withdrawn_pairs_walkovers_owed(season, play):
    stage = season()
    play(stage, 1)
    withdraw(pair(stage, 1), by=DESK)
    play(stage, 2)

    add_entries(stage.competition, [LATE], by=DESK)

    play(stage, *range(3, stage.rounds.count() + 1))
    assert {row.tally.played for row in standings_for(stage).rows if not row.withdrawn} == {6}


@pytest.mark.parametrize("replaced", [False, True])
def test_coming_back_or_replacing_leaves_the_nights_played(season, play, set_day, replaced):
    stage = season()
    withdraw(pair(stage, 1), by=DESK)
    play(stage, 1, 2)
    set_day(week(2, days=1))
    past = matches(stage, round__number__lte=3)

    replace_entry(pair(stage, 1), LATE, by=DESK) if replaced else rejoin(pair(stage, 1), by=DESK)

    assert matches(stage, round__number__lte=3) == past
    assert not any(match.finished for match in matches(stage, round__number__gt=3))


def test_a_settled_walkover_can_be_reset_once_the_pair_is_back(season, play, desk):
    stage = season()
    withdraw(pair(stage, 1), by=DESK)
    play(stage, 1)
    rejoin(pair(stage, 1), by=DESK)
    missed = stage.matches.get(round__number=1, sides__state="withdrawn")
    assert ">Reset<" in desk.get(stage.competition.url("manage-match", 1, missed.number)).text

    reset_match(missed, by=DESK)

    assert missed.status == "ready"


def test_withdrawing_leaves_the_bye_or_walkover_of_the_night_just_played(season, play):
    stage = season(7)
    withdraw(pair(stage, 2), by=DESK)
    play(stage, 1)
    first = matches(stage, round__number=1)

    for number in (1, 7):
        withdraw(pair(stage, number), by=DESK)

    assert matches(stage, round__number=1) == first


@pytest.mark.parametrize("replaced", [False, True])
def test_leaving_in_mid_match_keeps_its_finished_games(season, replaced):
    stage = season(games=3)
    enter_score(stage.matches.first(), (11, 4), by=DESK)
    [before], leaving = matches(stage, number=1), pair(stage, 1)

    replace_entry(leaving, LATE, by=DESK) if replaced else withdraw(leaving, by=DESK)

    assert leaving.pk in before.entry_ids
    assert matches(stage, number=1) == [before]


def test_a_withdrawal_in_mid_round_can_be_taken_back_at_once(season):
    stage = season()
    enter_score(stage.matches.get(number=2), (11, 4), by=DESK)
    before = matches(stage), standings_for(stage)

    withdraw(pair(stage, 1), keep_open=[], by=DESK)
    assert stage.matches.get(number=1).finished
    rejoin(pair(stage, 1), by=DESK)

    assert (matches(stage), standings_for(stage)) == before


def test_a_forfeit_given_ahead_freezes_nothing(season, play, desk):
    stage = season()
    play(stage, 1)
    forfeit(stage.matches.last(), [0], by=DESK)
    given = matches(stage, sides__state="forfeit")
    assert desk.get(stage.competition.url("manage-schedule")).text.count(">Call off<") == 4

    [late] = add_entries(stage.competition, [LATE], by=DESK)

    assert matches(stage, sides__state="forfeit") == given
    assert (days(stage), late.places.get().first_round) == (list(map(week, range(7))), 2)


def test_a_late_entry_leaves_a_postponement_and_the_arrows(season, play):
    stage = season()
    play(stage, 1, 2)
    postponed = stage.matches.filter(round__number=3).first()
    postpone_match(postponed, week(2, days=2), by=DESK)
    arrows = {row.entry: row.movement for row in standings_for(stage).rows}

    [late] = add_entries(stage.competition, [LATE], by=DESK)

    assert matches(stage, pk=postponed.pk)[0].night == week(2, days=2)
    assert {row.entry: row.movement for row in standings_for(stage).rows} == arrows | {late.pk: 0}


def test_calling_off_misses_skipped_dates_and_moves_a_postponed_match(season, play):
    stage = season(4, skip=(week(3),))
    postponed = stage.matches.first()
    postpone_match(postponed, week(1), by=DESK)
    enter_score(stage.matches.get(number=2), (11, 4), by=DESK)

    call_off(stage.competition.nights.get(date=week(1)), "Snow", by=DESK)

    assert days(stage) == [week(0), week(2), week(4)]
    assert matches(stage, pk=postponed.pk)[0].night == week(2)
    scheduled(stage.competition, week(1))
    assert days(stage) == [week(0), week(2), week(3)]
    with pytest.raises(Refusal, match="was called off"):
        postpone_match(postponed, week(1), by=DESK)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"first_night": week(0)}, "cannot start before"),
        ({"first_night": week(1, days=1)}, "has passed"),
        ({"first_night": week(2), "skip": (week(3, days=1),)}, "is a Wednesday"),
    ],
)
def test_drawing_again_refuses_dates_that_cannot_be_meant(season, play, set_day, plan, message):
    stage = season(4)
    play(stage, 1, 2)
    set_day(week(1, days=3))

    with pytest.raises(Refusal, match=message):
        scheduled(stage.competition, **plan)


def test_the_page_says_what_will_change_and_the_log_keeps_it(season, desk):
    stage = season(4)
    league, saying = stage.competition, "4 matches on 2 nights move. The season ends on January 27"

    asked = Tab(desk, league.url("call-off", week(1))).send("reason", reason="<b>Snow")

    assert f"{saying}, not January 20." in words(asked.response)
    assert days(stage) == [week(0), week(1), week(2)]
    add_entries(league, [LATE], by=DESK)
    asked = asked.agreed()
    assert "has changed since you were asked" in words(asked.response)
    asked.agreed()
    assert str(league.changes.first()) in words(asked.response)
    assert "January 13 is called off: &lt;b&gt;Snow" in desk.get(league.url("schedule")).text


def test_a_finished_night_shuts_its_cards_until_a_round_is_opened(season):
    stage = season(4)
    league, round_ = stage.competition, stage.rounds.first()
    open_round(round_, by=DESK)

    finish_night(league.nights.first(), by=DESK)

    assert not playing_tonight(league)
    open_round(round_, by=DESK)
    assert (playing_tonight(league).count(), league.nights.first().finished) == (2, False)


def test_the_api_follows_a_night_through_its_life(season, play, set_day, api_as, owner):
    stage, api = season(4), api_as(owner)

    def states():
        return [night["state"] for night in api.get(f"{API}nights/").json()["results"]]

    forfeit(stage.matches.last(), [0], by=DESK)
    assert states() == ["to_come"] * 3
    asked = api.post(f"{API}nights/{week(1)}/call-off/?agreed=", {}, format="json")
    assert (asked.status_code, asked.json()["error"]["code"]) == (409, "not_agreed")
    off = api.post(f"{API}nights/{week(1)}/call-off/", {"reason": "Snow"}, format="json")
    assert [off.json()[key] for key in ("state", "reason")] == ["called_off", "Snow"]
    play(stage, 1)
    set_day(week(0, days=1), hour=4)
    assert states() == ["begun", "called_off", "to_come", "to_come"]
    assert api.post(f"{API}nights/{week(2)}/finish/").status_code == 400
    play(stage, 2)
    assert api.post(f"{API}nights/{week(2)}/finish/").json()["state"] == "over"
    api.delete(f"{API}nights/{week(1)}/call-off/")
    assert states() == ["over", "over", "to_come"]


def test_everyone_is_here_leaves_out_a_bye_so_that_they_owe_nothing_for_the_night(season, desk):
    stage = season(5)
    league, [bye] = stage.competition, [m for m in matches(stage, round__number=1) if m.is_bye]

    page = desk.post(league.url("check-in"), {"everyone": "yes"}, follow=True)

    assert set(ticks(league, week(0))) == set(active_entries(stage)) - set(bye.entry_ids)
    assert "4 of 5" in page.text
    assert "The rest are here" not in page.text


def test_the_api_postpones_and_replaces(season, api_as, owner):
    stage, api = season(4), api_as(owner)

    moved = api.patch(f"{API}stages/1/matches/1/", {"date": week(0, days=2)}, format="json")
    new = api.post(f"{API}entries/1/replacement/", {"players": ["Ivy", "Jon"]}, format="json")

    assert moved.json()["date"] == str(week(0, days=2))
    assert (new.status_code, new.json()["number"]) == (201, 5)
    assert pair(stage, 5).sides.count() == 3


def test_the_api_takes_a_list_of_holidays_on_any_weekday(club, api_as, owner):
    stage = start(club).stages.get()
    plan = {"date": week(0), "skip": [week(0, days=3), week(1)]}

    api_as(owner).post(f"{API}stages/1/rounds/", plan, format="json")

    assert days(stage) == [week(0), week(2), week(3)]


@pytest.mark.parametrize("late", [False, True])
def test_a_season_drawn_whole_leaves_out_whoever_withdrew_before_it(season, late):
    stage = season(6 if late else 7)
    withdraw(pair(stage, 1), by=DESK)

    add_entries(stage.competition, [LATE], by=DESK) if late else scheduled(stage.competition)

    assert (len(days(stage)), pair(stage, 1).sides.count()) == (5, 0)
    rejoin(pair(stage, 1), by=DESK)
    assert pair(stage, 1).sides.filter(match__status="ready").count() == 6


def test_a_night_finished_with_nothing_played_can_still_be_called_off(season):
    stage = season(4)
    night = stage.competition.nights.first()
    finish_night(night, by=DESK)

    call_off(night, by=DESK)

    assert (days(stage), night.finished) == ([week(1), week(2), week(3)], False)
