from itertools import pairwise
from random import Random

import pytest

from leagues.formats.draw import Draw, History, Shape, Spare
from leagues.formats.progressive import Keep, Progressive

# Three tables, winners listed first.
FINISHED = Draw((((1, 2), (3, 4)), ((5, 6), (7, 8)), ((9, 10), (11, 12))))


def at_each_table(draw):
    return [set(sum(table, ())) for table in draw.tables]


def pairs(draw):
    return {frozenset(side) for table in draw.tables for side in table}


def play(party, players, rounds):
    chance, played = Random(4), []
    for _ in range(rounds):
        draw = party.draw(players, played)
        results = tuple(tuple(chance.sample(table, len(table))) for table in draw.tables)
        played.append(Draw(results, draw.out))
    return played


def test_winners_move_up_and_the_head_tables_losers_go_to_the_bottom():
    draw = Progressive().draw(range(1, 13), [FINISHED])

    assert at_each_table(draw) == [{1, 2, 5, 6}, {7, 8, 9, 10}, {11, 12, 3, 4}]
    assert not pairs(draw) & pairs(FINISHED)


def test_pairs_can_be_kept():
    draw = Progressive(keep_pairs=Keep.EVERYONE).draw(range(1, 13), [FINISHED])

    assert draw.tables == (((1, 2), (5, 6)), ((7, 8), (9, 10)), ((11, 12), (3, 4)))


def test_a_kept_pair_that_loses_a_player_splits_no_other_pair():
    draw = Progressive(keep_pairs=Keep.EVERYONE).draw([1, *range(3, 14)], [FINISHED])

    assert pairs(draw) - pairs(FINISHED) == {frozenset((1, 13))}


def test_spare_players_and_latecomers_come_in_at_the_bottom_table():
    draw = Progressive().draw(range(1, 15), [Draw(FINISHED.tables, out=(13,))])

    assert at_each_table(draw) == [{1, 2, 5, 6}, {7, 8, 9, 10}, {11, 12, 13, 14}]
    assert set(draw.out) == {3, 4}


def test_a_pinned_player_stays_put_after_winning():
    draw = Progressive(pins={9: 2}).draw(range(1, 13), [FINISHED])

    assert 9 in at_each_table(draw)[2]
    assert sorted(draw.entrants) == list(range(1, 13))


def test_at_tables_of_five_the_best_two_move_up():
    finished = Draw(tuple(tuple((p,) for p in range(at, at + 5)) for at in (0, 5, 10)))
    draw = Progressive(shape=Shape(5, paired=False)).draw(range(15), [finished])

    assert at_each_table(draw) == [{0, 1, 2, 5, 6}, {7, 8, 9, 10, 11}, {12, 13, 14, 3, 4}]


@pytest.mark.parametrize("keep_pairs", Keep)
@pytest.mark.parametrize("count", [4, 5, 6, 7, 9, 14, 23, 37])
def test_nobody_sits_out_twice_before_everyone_has_once(count, keep_pairs):
    played = play(Progressive(seed=count, keep_pairs=keep_pairs), range(count), 14)

    for so_far, draw in enumerate(played, 1):
        history = History(played[:so_far])
        outs = [history.out[player] for player in range(count)]
        assert sorted(draw.entrants) == list(range(count))
        assert len(draw.tables) == count // 4
        assert max(outs) - min(outs) <= 1


@pytest.mark.parametrize("count", [4, 6, 13, 37])
def test_partners_always_split(count):
    played = play(Progressive(seed=count), range(count), 10)

    assert not any(pairs(played[at]) & pairs(played[at + 1]) for at in range(9))


def test_only_the_head_tables_winners_keep_their_partner_and_so_must_their_challengers():
    draw = Progressive(keep_pairs=Keep.HEAD_TABLE).draw(range(1, 13), [FINISHED])

    assert pairs(draw) & pairs(FINISHED) == {frozenset((1, 2)), frozenset((5, 6))}


def test_at_a_head_table_of_three_pairs_the_other_two_split():
    finished = Draw((((1, 2), (3, 4), (5, 6)), ((7, 8), (9, 10), (11, 12))))

    draw = Progressive(shape=Shape(3), keep_pairs=Keep.HEAD_TABLE).draw(range(1, 13), [finished])

    assert pairs(draw) & pairs(finished) == {frozenset((1, 2))}


@pytest.mark.parametrize("keep_pairs", Keep)
@pytest.mark.parametrize("spare", [Spare.FIVE_HANDED, Spare.THREE_HANDED])
def test_with_odd_tables_the_best_two_of_each_move_up_for_any_head_count(spare, keep_pairs):
    for count in range(8, 42):
        played = play(Progressive(count, keep_pairs=keep_pairs, spare=spare), range(count), 4)

        for last, draw in pairwise(played):
            sizes = list(map(len, at_each_table(draw)))
            assert len(draw.out) == (count == 11 and spare == Spare.FIVE_HANDED)
            assert sizes == sorted(sizes, key=lambda size: size != 4)
            for above, table in zip(at_each_table(draw), last.tables[1:], strict=False):
                assert set(sum(table, ())[:2]) <= above | set(draw.out)


@pytest.mark.parametrize("keep_pairs", Keep)
@pytest.mark.parametrize("spare", Spare)
def test_everyone_has_one_place_as_people_come_and_go(spare, keep_pairs):
    chance, played = Random(1), []
    party, here = Progressive(keep_pairs=keep_pairs, spare=spare), set(range(9))
    for _ in range(60):
        here ^= set(chance.sample(range(4, 24), chance.randrange(4)))
        draw = party.draw(sorted(here), played[-6:])

        assert sorted(draw.entrants) == sorted(here)
        shapes = [Shape(len(table), len(table[0]) == 2) for table in draw.tables]
        assert tuple(shapes) == Shape().tables_for(len(here), spare)
        if played and keep_pairs == Keep.HEAD_TABLE and shapes[0].paired:
            winners = frozenset(played[-1].tables[0][0])
            assert winners in pairs(draw) or len(winners & set(draw.seated)) < 2
        played.append(Draw(tuple(tuple(chance.sample(t, len(t))) for t in draw.tables), draw.out))
