from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from leagues.formats.table_queue import QueuedMatch, call_matches


def waiting(*meetings, width=1):
    return [QueuedMatch(number, meeting, width) for number, meeting in enumerate(meetings, start=1)]


def test_a_match_whose_side_is_playing_or_away_is_passed_over():
    first, *rest = waiting((1, 2), (1, 3), (4, 5), (5, 6), (7, 8), (9, 10), (11, 12))

    assert call_matches([replace(first, table=2), *rest], 3, away={8}) == {3: 1, 6: 3}


def test_a_pinned_side_waits_for_its_table_and_others_take_it_last():
    matches = waiting((1, 2), (3, 4), (5, 6))

    assert call_matches(matches, 2, {3: 1}) == {1: 2, 2: 1}
    assert call_matches([replace(matches[0], table=1), *matches[1:]], 3, {3: 1}) == {3: 2}
    assert call_matches(matches, 2, {9: 1}) == {1: 2, 2: 1}


@pytest.mark.parametrize(
    ("tables", "pins", "called"),
    [(5, {}, {1: 1, 2: 3}), (5, {1: 4}, {1: 3, 2: 1}), (5, {1: 5}, {1: 1, 2: 3}), (1, {}, {1: 1})],
)
def test_teams_take_two_tables_side_by_side(tables, pins, called):
    assert call_matches(waiting((1, 2), (3, 4), (5, 6), width=2), tables, pins) == called


def test_with_no_count_everyone_is_seated_and_any_pin_holds():
    assert call_matches(waiting((1, 2), (3, 4), (5, 6)), None, {3: 9, 7: 1}) == {1: 2, 2: 9, 3: 3}


@pytest.mark.parametrize("seed", range(8))
def test_a_day_of_pools_ends_with_nobody_and_no_table_used_twice(seed):
    luck = Random(seed)
    width, tables = luck.choice([1, 2]), luck.randint(2, 16)
    pins = {luck.randrange(64): luck.randint(1, 20) for _ in range(6)}
    meetings = [pair for pool in range(0, 64, 4) for pair in combinations(range(pool, pool + 4), 2)]
    left = waiting(*meetings, width=width)

    while left:
        calls = call_matches(left, tables, pins)
        left = [replace(match, table=calls.get(match.id, match.table)) for match in left]
        seated = [match for match in left if match.table]
        used = [table for match in seated for table in match.tables_from(match.table)]
        playing = [entrant for match in seated for entrant in match.entrants]
        assert sorted(used) == sorted(set(used) & set(range(1, tables + 1)))
        assert len(playing) == len(set(playing))
        left.remove(luck.choice(seated))
