"""The first half of a rotation draw: who sits out, and who partners whom."""

from collections.abc import Sequence
from itertools import combinations
from math import gcd
from random import Random

from leagues.formats.draw import Side
from leagues.formats.history import History
from leagues.formats.layout import Shape
from leagues.formats.round_robin import round_robin

# What the matching weighs, each far above the next: fair sit-outs, new partners, fair turns at
# an odd table, a seat for whoever has played least. Chance settles the rest.
_OUT, _PARTNERED, _ALONE, _GAME, _CHANCE = 10**13, 10**10, 10**7, 10**3, 4


def fresh_pairs(players: Sequence[int]) -> list[list[Side]]:
    """Rounds of pairs for tables of four in which no pair repeats and all sit out in turn.

    This is exact where a search would run into dead ends: it gives n - 1 or n rounds.
    """
    count = len(players)
    if count % 4 < 2:
        return [[a + b for a, b in draw.tables] for draw in round_robin(players)]
    # Stand everyone in a ring. A round pairs the places that add up to one sum, and drops one
    # more pair, of near neighbours, when the pairs would not fill whole tables.
    if count % 2:
        laps = gcd(3, count)
        centres = [3 * turn + turn * laps // count for turn in range(count)]
        rounds = [(2 * centre, centre + 1) for centre in centres]
    else:
        rounds = [(2 * place + 1, place) for place in range(0, count, 2)]
        rounds += [(2 * place, place) for place in range(count // 2)]
    return [
        [
            (players[place], players[mate])
            for place in range(count)
            if place < (mate := (total - place) % count) and dropped % count not in (place, mate)
        ]
        for total, dropped in rounds
    ]


def next_sides(
    players: Sequence[int], tables: Sequence[Shape], history: History, chance: Random
) -> list[Side]:
    """The best sides for one more round. Whoever is in none of them sits out."""
    import rustworkx

    alone = sum(shape.seats for shape in tables if not shape.paired)
    out = len(players) - sum(shape.seats for shape in tables)
    if alone + out == len(players):
        queue = sorted(players, key=lambda player: _cost_of_sitting_out(player, history, chance))
        return [(player,) for player in queue[out:]]

    # Each lone seat and each place on the bench is a node too, so one matching decides it all.
    count = len(players)
    edges = [
        (a, b, history.partners[players[a]][players[b]] * _PARTNERED + chance.getrandbits(_CHANCE))
        for a, b in combinations(range(count), 2)
    ]
    for at, player in enumerate(players):
        edges += [(at, count + seat, history.alone[player] * _ALONE) for seat in range(alone)]
        benched = _cost_of_sitting_out(player, history, chance)
        edges += [(at, count + alone + place, benched) for place in range(out)]
    ceiling = max(cost for _, _, cost in edges) + 1
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(edges)
    matched = rustworkx.max_weight_matching(
        graph, max_cardinality=True, weight_fn=lambda cost: ceiling - cost
    )
    return [
        (players[a], players[b]) if b < count else (players[a],)
        for a, b in sorted(map(sorted, matched))
        if b < count + alone
    ]


def _cost_of_sitting_out(player: int, history: History, chance: Random) -> int:
    return history.out[player] * _OUT - history.games[player] * _GAME + chance.getrandbits(_CHANCE)
