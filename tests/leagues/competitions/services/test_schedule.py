from collections import Counter
from datetime import date, timedelta
from itertools import combinations

import pytest

from leagues.competitions.queries import pools_of
from leagues.competitions.services.entries import (
    add_entries,
    rejoin,
    remove_entry,
    replace_entry,
    set_divisions,
    withdraw,
)
from leagues.competitions.services.nights import call_off
from leagues.competitions.services.schedule import Plan, move_round
from leagues.core.rosters import Roster
from leagues.matches.queries import list_matches
from leagues.matches.services.results import enter_score, postpone_match
from leagues.matches.services.rounds import close_round
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, PAIRS, entry, pairs, scheduled, start

NEWCOMERS = Roster(("Ivy", "Jon"))


@pytest.fixture(autouse=True)
def _on_the_first_night(set_day):
    set_day(FIRST_NIGHT)


def week(number):
    return FIRST_NIGHT + timedelta(weeks=number)


def matches(competition):
    return list_matches(competition.stages.first().matches.all())


def meetings(competition):
    played = (match for match in matches(competition) if not match.is_bye)
    return Counter(frozenset(side.name for side in match.sides) for match in played)


def everyone_meets(names, times=1):
    return dict.fromkeys(map(frozenset, combinations(names, 2)), times)


def dates(competition):
    return list(competition.stages.first().rounds.values_list("night__date", flat=True))


def play_round(competition, number):
    for match in competition.stages.first().matches.filter(round__number=number, status="ready"):
        enter_score(match, [11, 5], by=DESK)


def test_rounds_fall_weekly_and_miss_the_skipped_dates(club):
    league = scheduled(start(club), cycles=2, rounds_a_night=2, skip=(week(1),))

    assert dates(league) == [week(0), week(0), week(2), week(2), week(3), week(3)]
    assert meetings(league) == everyone_meets(PAIRS, 2)


def test_an_odd_field_has_one_bye_a_round(club):
    league = scheduled(start(club, names=pairs(5)))

    assert [match.round for match in matches(league) if match.is_bye] == [1, 2, 3, 4, 5]


def test_drawing_twice_makes_one_schedule(league):
    scheduled(league)

    assert meetings(league) == everyone_meets(PAIRS)


def test_scheduling_takes_no_more_queries_for_more_matches(club, django_assert_max_num_queries):
    league = start(club, names=pairs(8))

    with django_assert_max_num_queries(50):
        scheduled(league, rounds_a_night=None)


def test_a_league_made_empty_is_scheduled_as_pairs_arrive(club):
    league = start(club, names=(), schedule=Plan(first_night=FIRST_NIGHT))

    for names in PAIRS:
        add_entries(league, [Roster(tuple(names.split(" & ")))], by=DESK)

    assert meetings(league) == everyone_meets(PAIRS)
    assert dates(league) == [week(0), week(1), week(2)]


def test_a_late_entry_meets_everyone_and_played_rounds_stay(league):
    play_round(league, 1)
    played = [match for match in matches(league) if match.round == 1]

    [late] = add_entries(league, [NEWCOMERS], by=DESK)

    assert [match for match in matches(league) if match.round == 1] == played
    assert meetings(league) == everyone_meets([*PAIRS, "Ivy & Jon"])
    assert dates(league) == [week(number) for number in range(5)]
    assert late.places.get().first_round == 2


def test_a_second_cycle_can_be_added_in_mid_season(league):
    play_round(league, 1)

    scheduled(league, first_night=week(1), cycles=2)

    assert meetings(league) == everyone_meets(PAIRS, 2)
    assert len(dates(league)) == 6


def test_divisions_play_among_themselves(league):
    divisions = dict(zip(league.entries.all(), ["East", "East", "West", "West"], strict=True))

    set_divisions(league.stages.first(), divisions, by=DESK)

    assert meetings(league) == everyone_meets(PAIRS[:2]) | everyone_meets(PAIRS[2:])
    assert league.nights.count() == 1


def test_those_with_no_seed_come_after_the_seeds(club):
    stage = start(club).stages.get()
    first, second, third, fourth = stage.places.values_list("entry", flat=True)
    for seed, seeded in enumerate((fourth, second), start=1):
        stage.places.filter(entry=seeded).update(seed=seed)

    assert pools_of(stage) == [[fourth, second, first, third]]


def test_a_mistaken_entry_is_removed_from_the_schedule(league):
    remove_entry(entry(league, "Gus & Hal"), by=DESK)

    assert meetings(league) == everyone_meets(PAIRS[:3])


def test_an_entry_with_a_result_cannot_be_removed(league):
    play_round(league, 1)
    before = matches(league)

    with pytest.raises(Refusal, match="Withdraw them instead"):
        remove_entry(entry(league, "Gus & Hal"), by=DESK)

    assert matches(league) == before


def states(competition, name):
    sides = (side for match in matches(competition) for side in match.sides)
    return [side.state for side in sides if side.name == name]


def test_a_withdrawal_gives_up_only_the_matches_to_come(league):
    play_round(league, 1)

    withdraw(entry(league, "Gus & Hal"), by=DESK)

    assert states(league, "Gus & Hal") == ["present", "withdrawn", "withdrawn"]
    assert meetings(league) == everyone_meets(PAIRS)


def test_coming_back_restores_all_but_the_rounds_that_were_missed(league):
    withdraw(entry(league, "Gus & Hal"), by=DESK)
    close_round(league.stages.first().rounds.first(), by=DESK)

    rejoin(entry(league, "Gus & Hal"), by=DESK)

    assert states(league, "Gus & Hal") == ["withdrawn", "present", "present"]
    assert [match.status for match in matches(league) if match.round > 1] == ["ready"] * 4


def test_a_replacement_takes_the_matches_to_come(league):
    play_round(league, 1)

    replace_entry(entry(league, "Gus & Hal"), Roster(("Gus", "Ivy")), by=DESK)

    assert states(league, "Gus & Hal") == ["present"]
    assert states(league, "Gus & Ivy") == ["present", "present"]
    assert len(dates(league)) == 3


def test_calling_off_a_night_moves_the_rest_back(league):
    call_off(league.nights.get(date=week(1)), by=DESK)

    assert dates(league) == [week(0), week(2), week(3)]
    assert {match.night for match in matches(league)} == set(dates(league))


def test_a_night_that_was_played_cannot_be_called_off(league):
    play_round(league, 1)

    with pytest.raises(Refusal, match="Play has begun"):
        call_off(league.nights.first(), by=DESK)


def test_a_postponed_match_keeps_its_date_when_its_round_moves(league):
    stage = league.stages.first()
    match = stage.matches.first()
    link = enter_score(match, [11, 5], by=DESK)

    postpone_match(match, date(2026, 2, 1), by=DESK)
    move_round(stage.rounds.first(), date(2026, 1, 7), by=DESK)

    link.refresh_from_db()
    nights = {m.number: m.night for m in matches(league) if m.round == 1}
    assert nights == {1: date(2026, 2, 1), 2: date(2026, 1, 7)}
    assert link.date == date(2026, 2, 1)


def test_the_log_gives_dates_in_words(league):
    assert str(league.changes.first()) == "Scheduled 3 rounds, Jan 6, 2026 to Jan 20, 2026."
