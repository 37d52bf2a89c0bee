from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations, count
from math import ceil
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leagues.formats.scheduler import Calendar, Season, rest_of_season

WEEKLY = Calendar(date(2026, 12, 17))


def stored(rounds, played=0):
    """With ids, and the first rounds played."""
    ids = count(1)
    return [
        turn._replace(
            fixtures=tuple(replace(f, id=next(ids), settled=at < played) for f in turn.fixtures),
            keeps_matches=at < played,
            keeps_day=at < played,
        )
        for at, turn in enumerate(rounds)
    ]


def with_late_entries(first, late, played, cycles=1):
    before = stored(rest_of_season(Season([range(first)], cycles), WEEKLY), played)
    return before, rest_of_season(Season([range(first + late)], cycles, before), WEEKLY)


def homes(rounds):
    return {f.id: turn.number for turn in rounds for f in turn.fixtures if not f.is_bye}


def test_nights_fall_on_the_weekday_and_skip_the_dates_given():
    calendar = replace(WEEKLY, skipped=frozenset([date(2026, 12, 24)]))

    days = [turn.day for turn in rest_of_season(Season([range(4)], 1), calendar)]

    assert days == [date(2026, 12, 17), date(2026, 12, 31), date(2027, 1, 7)]


def test_a_pool_that_finishes_first_gets_no_extra_byes():
    rounds = rest_of_season(Season([(1, 2, 3, 4, 5), (6, 7, 8, 9)], 1), WEEKLY)

    byes = [f.entrants[0] for turn in rounds for f in turn.fixtures if f.is_bye]
    assert sorted(byes) == [1, 2, 3, 4, 5]


def test_a_late_entry_to_an_odd_field_takes_the_byes_and_moves_nobody():
    before, after = with_late_entries(9, 1, played=2)

    assert homes(before).items() <= homes(after).items()
    assert len(after) == 11


@pytest.mark.parametrize("field", [4, 6, 8, 12, 20])
def test_a_late_entry_to_an_even_field_adds_two_rounds_and_moves_few(field):
    before, after = with_late_entries(field, 1, played=1)

    assert len(after) <= field + 2
    assert len(homes(before).items() - homes(after).items()) <= 2 * field


@settings(max_examples=40)
@given(st.integers(2, 10), st.integers(0, 3), st.integers(1, 2), st.integers(0, 12))
def test_everyone_still_meets_and_a_season_that_fits_is_left_alone(first, late, cycles, played):
    before, after = with_late_entries(first, late, played, cycles)
    field = range(first + late)

    met = Counter(frozenset(f.entrants) for turn in after for f in turn.fixtures if not f.is_bye)
    assert met == dict.fromkeys(map(frozenset, combinations(field, 2)), cycles)
    assert after[: len(before[:played])] == before[:played]
    for week, turn in enumerate(after):
        assert max(Counter(e for f in turn.fixtures for e in f.entrants).values()) == 1
        assert turn.day == WEEKLY.first_night + timedelta(weeks=week)
    again = stored(after, len(before[:played]))
    assert rest_of_season(Season([field], cycles, again), WEEKLY) == again


@pytest.mark.parametrize(("field", "played"), [(5, 2), (9, 3), (13, 2)])
def test_a_late_entrys_walkover_gets_no_night_of_its_own(field, played):
    before = stored(rest_of_season(Season([range(field)], 1), WEEKLY), played)

    after = rest_of_season(Season([range(field + 1)], 1, before, frozenset([0])), WEEKLY)

    for turn in after:
        assert any(0 not in f.entrants and not f.is_bye for f in turn.fixtures)
    to_play = {f.id for turn in before for f in turn.fixtures if 0 not in f.entrants}
    assert not to_play & {pk for pk, _ in homes(before).items() - homes(after).items()}


def test_walkovers_that_were_lost_come_back_only_when_the_season_is_drawn_again():
    first, *rest = stored(rest_of_season(Season([range(6)], 1), WEEKLY), played=1)
    rounds = [first]
    for turn in rest:
        own = tuple(f for f in turn.fixtures if 0 not in f.entrants)
        rounds.append(turn._replace(fixtures=own))
    season = Season([range(6)], 1, rounds, frozenset([0]))

    def walkovers(**options):
        after = rest_of_season(season, WEEKLY, **options)
        return sum(0 in f.entrants and not f.is_bye for turn in after for f in turn.fixtures)

    assert (walkovers(), walkovers(afresh=True)) == (1, 5)


def fewest_rounds(rounds):
    """Nobody plays twice in a round, and any odd group leaves one of its own out of each."""
    met = Counter(frozenset(f.entrants) for turn in rounds for f in turn.fixtures if not f.is_bye)
    load = Counter(entrant for pair in met.elements() for entrant in pair)
    groups = (set(g) for size in range(3, len(load) + 1, 2) for g in combinations(load, size))
    within = (sum(n for pair, n in met.items() if pair <= g) / (len(g) // 2) for g in groups)
    return max([0, *load.values(), *map(ceil, within)])


@pytest.mark.parametrize("seasons", [40, pytest.param(1000, marks=pytest.mark.soak)])
def test_late_entries_take_the_fewest_rounds_that_can_hold_the_matches(seasons):
    extra = []
    for seed in range(seasons):
        luck, played = Random(seed), 0
        size, cycles = luck.randint(3, 7), luck.choice([1, 1, 2])
        gone = frozenset(luck.sample(range(size), luck.randint(0, 2)))
        rounds = rest_of_season(Season([range(size)], cycles), WEEKLY)
        for _ in range(2):
            played, size = min(played + luck.randint(1, 4), len(rounds)), size + luck.randint(1, 2)
            before = stored(rounds, played)
            rounds = rest_of_season(Season([range(size)], cycles, before, gone), WEEKLY)
            for turn in rounds:
                assert max(Counter(e for f in turn.fixtures for e in f.entrants).values()) == 1
            extra += [seed] * (len(rounds) - played - fewest_rounds(rounds[played:]))

    assert extra == []


@pytest.mark.parametrize("played", [1, 2])
def test_a_seventh_pair_needs_only_its_own_six_nights_whichever_match_is_fixed(played):
    before = stored(rest_of_season(Season([range(6)], 1), WEEKLY), played)
    for pk in homes(before[played:]):
        rounds = [
            turn._replace(
                fixtures=tuple(replace(f, settled=f.settled or f.id == pk) for f in turn.fixtures)
            )
            for turn in before
        ]

        after = rest_of_season(Season([range(7)], 1, rounds), WEEKLY)

        assert (len(after), homes(after)[pk]) == (played + 6, homes(before)[pk])
