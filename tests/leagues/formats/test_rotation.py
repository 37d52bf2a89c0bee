from itertools import combinations
from math import comb

import pytest

from leagues.formats.draw import History, Shape, Spare
from leagues.formats.rotation import Rotation, full_length
from scoring.engine import Refusal

# Partners and sit-outs are settled before the search, so a short search shows them as well.
QUICK = Rotation(seed=7, steps=300)


def assert_fair(rounds, players):
    """Everyone has one place a round, and sit-outs are level whenever the night stops."""
    history = History()
    for draw in rounds:
        history.add(draw)
        outs = [history.out[player] for player in players]
        assert sorted(draw.entrants) == list(players)
        assert max(outs) - min(outs) <= 1


def most_opposed(rounds):
    return max(max(row.values()) for row in History(rounds).opponents.values())


def table_of(player, draw):
    return next(at for at, table in enumerate(draw.tables) if player in sum(table, ()))


@pytest.mark.parametrize("count", [n for n in range(4, 42) if n % 4 < 2])
def test_the_full_chart_is_perfect_for_every_count_that_allows_it(count):
    players = range(count)
    rounds = Rotation(seed=count).draw(players, full_length(count))
    history = History(rounds)

    assert_fair(rounds, players)
    assert {history.partners[a][b] for a, b in combinations(players, 2)} == {1}
    assert {history.opponents[a][b] for a, b in combinations(players, 2)} == {2}


@pytest.mark.parametrize("count", range(4, 65))
def test_six_rounds_repeat_no_partner_that_could_be_avoided(count):
    rounds = QUICK.draw(range(count), 6)

    assert_fair(rounds, range(count))
    assert {len(draw.tables) for draw in rounds} == {count // 4}
    for so_far in range(1, 7):
        unavoidable = max(0, so_far * (count // 4) * 2 - comb(count, 2))
        assert History(rounds[:so_far]).repeated_partners == unavoidable


@pytest.mark.parametrize("count", [6, 7, 10, 11, 14, 15, 27, 44, 45, 46])
def test_a_full_chart_that_cannot_be_perfect_still_repeats_no_partner(count):
    rounds = QUICK.draw(range(count), full_length(count))

    assert_fair(rounds, range(count))
    assert History(rounds).repeated_partners == 0


def test_thirty_players_fill_seven_tables_for_eight_rounds():
    rounds = Rotation(seed=1).draw(range(30), 8)
    history = History(rounds)

    assert [len(draw.tables) for draw in rounds] == [7] * 8
    assert (history.repeated_partners, max(history.out.values())) == (0, 1)
    assert most_opposed(rounds) == 1


def test_two_hundred_players_meet_nobody_twice_in_eight_rounds():
    rounds = Rotation(seed=1).draw(range(200), 8)

    assert (History(rounds).repeated_partners, most_opposed(rounds)) == (0, 1)


def test_the_seed_decides_the_draw_and_the_order_of_players_does_not():
    players = list(range(14))

    assert QUICK.draw(players, 4) == QUICK.draw(players[::-1], 4)
    assert QUICK.draw(players, 4) != Rotation(seed=8, steps=300).draw(players, 4)


@pytest.mark.parametrize("count", [8, 10])
def test_drawing_one_round_at_a_time_keeps_to_the_chart(count):
    played = ()
    for left in range(7, 0, -1):
        played += QUICK.draw(range(count), left, played)[:1]

    assert played == QUICK.draw(range(count), 7)


@pytest.mark.parametrize("count", range(9, 24))
def test_a_redraw_after_comings_and_goings_remembers_who_has_met(count):
    played = QUICK.draw(range(count), 6)[:3]
    now_here = range(1, count + 2)
    rest = QUICK.draw(now_here, 3, played)
    history = History(played + rest)
    outs = [history.out[player] for player in range(1, count)]

    assert all(sorted(draw.entrants) == list(now_here) for draw in rest)
    assert history.repeated_partners == 0
    assert max(outs) - min(outs) <= 1


def test_a_latecomer_is_seated_before_those_who_have_played():
    played = QUICK.draw(range(8), 2)

    assert 8 in QUICK.draw(range(9), 1, played)[0].seated


@pytest.mark.parametrize(
    ("count", "spare", "sizes", "out"),
    [
        (14, Spare.THREE_HANDED, [3, 3, 4, 4], 0),
        (14, Spare.FIVE_HANDED, [4, 5, 5], 0),
        (13, Spare.THREE_HANDED, [3, 3, 3, 4], 0),
        (16, Spare.FIVE_HANDED, [4, 4, 4, 4], 0),
        (5, Spare.THREE_HANDED, [4], 1),
        (11, Spare.FIVE_HANDED, [5, 5], 1),
        (3, Spare.THREE_HANDED, [3], 0),
    ],
)
def test_spare_players_can_make_odd_tables_in_turn(count, spare, sizes, out):
    rounds = Rotation(seed=3, spare=spare, steps=300).draw(range(count), 5)
    history = History(rounds)
    alone = [history.alone[player] for player in range(count)]

    assert_fair(rounds, range(count))
    assert all(sorted(len(sum(t, ())) for t in draw.tables) == sizes for draw in rounds)
    assert {len(draw.out) for draw in rounds} == {out}
    assert history.repeated_partners == 0
    assert max(alone) - min(alone) <= 1


@pytest.mark.parametrize(
    ("shape", "sides"), [(Shape(3), [2, 2, 2]), (Shape(5, paired=False), [1, 1, 1, 1, 1])]
)
def test_games_for_other_tables_than_two_pairs_rotate_too(shape, sides):
    rounds = Rotation(seed=3, shape=shape, steps=300).draw(range(19), 6)

    assert_fair(rounds, range(19))
    assert all(list(map(len, table)) == sides for draw in rounds for table in draw.tables)
    assert History(rounds).repeated_partners == 0


def test_one_pin_leaves_a_perfect_chart_perfect():
    rounds = Rotation(seed=2, pins={5: 2}).draw(range(12), 11)

    assert {table_of(5, draw) for draw in rounds} == {2}
    assert (History(rounds).repeated_partners, most_opposed(rounds)) == (0, 2)


@pytest.mark.parametrize("seed", range(5))
def test_several_pins_hold_without_repeating_a_partner(seed):
    pins = {0: 0, 1: 0, 2: 1, 3: 3}
    rounds = Rotation(seed=seed, pins=pins, steps=3000).draw(range(18), 6)

    assert_fair(rounds, range(18))
    assert all(table_of(p, d) == at for d in rounds for p, at in pins.items() if p not in d.out)
    assert History(rounds).repeated_partners == 0


@pytest.mark.parametrize(
    ("count", "rounds", "message"),
    [(3, 1, "needs 4 players"), (201, 1, "up to 200"), (8, 0, "1 to 200"), (8, 201, "1 to 200")],
)
def test_an_impossible_rotation_says_why(count, rounds, message):
    with pytest.raises(Refusal, match=message):
        QUICK.draw(range(count), rounds)
