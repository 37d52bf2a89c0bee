"""Perfect rotation charts: everyone partners everyone once and opposes everyone twice."""

from collections.abc import Sequence

from leagues.formats.draw import Draw

# The first round of each chart, by head count. "a b c d" is a and b against c and d.
_FIRST_ROUNDS = {
    4: "3 0 1 2",
    5: "1 4 2 3",
    8: "3 6 1 0, 5 7 4 2",
    9: "1 2 3 6, 4 8 5 7",
    12: "10 3 4 6, 8 7 1 9, 5 0 2 11",
    13: "8 5 12 1, 3 10 2 11, 4 9 6 7",
    16: "2 1 11 13, 6 15 7 14, 9 5 3 8, 0 12 4 10",
    17: "1 2 14 8, 5 9 10 12, 3 13 16 11, 7 4 15 6",
    20: "3 10 7 5, 17 16 8 2, 14 4 15 11, 6 9 19 0, 13 18 12 1",
    21: "14 13 2 19, 1 7 4 15, 16 18 20 6, 8 17 9 12, 11 3 5 10",
    24: "8 13 1 18, 5 19 9 11, 3 2 10 22, 4 17 6 23, 15 7 12 16, 0 20 21 14",
    25: "19 12 11 8, 1 21 15 3, 22 18 17 2, 6 14 24 23, 5 7 9 20, 16 10 4 13",
    28: "11 3 9 7, 16 13 26 27, 17 18 20 0, 24 8 2 23, 19 4 22 12, 6 15 1 14, 5 10 21 25",
    29: "14 15 1 28, 13 16 8 21, 12 17 5 24, 11 18 7 22, 10 19 9 20, 6 23 3 26, 4 25 2 27",
    32: "22 12 14 29, 16 25 20 19, 11 0 26 30, 24 6 4 28, 9 7 21 15, 5 8 18 23, 2 10 1 13, "
    "3 17 31 27",
    33: "18 21 32 28, 24 12 15 4, 11 9 16 26, 5 19 1 2, 3 8 7 13, 6 23 17 25, 29 14 27 20, "
    "30 10 31 22",
    36: "12 22 30 6, 14 21 9 27, 2 4 23 24, 13 34 1 17, 10 5 0 3, 29 33 18 26, 15 28 19 25, "
    "11 31 32 20, 7 16 8 35",
    37: "18 19 1 36, 17 20 6 31, 16 21 11 26, 15 22 13 24, 14 23 10 27, 12 25 4 33, "
    "9 28 3 34, 8 29 7 30, 5 32 2 35",
    40: "39 0 13 26, 19 20 1 38, 18 21 6 33, 17 22 11 28, 16 23 14 25, 15 24 10 29, "
    "12 27 4 35, 9 30 8 31, 7 32 3 36, 5 34 2 37",
    41: "20 21 1 40, 19 22 4 37, 18 23 10 31, 17 24 13 28, 16 25 11 30, 15 26 14 27, "
    "12 29 5 36, 9 32 7 34, 8 33 2 39, 6 35 3 38",
}
PERFECT_COUNTS = frozenset(_FIRST_ROUNDS)


def perfect_chart(players: Sequence[int]) -> tuple[Draw, ...]:
    """The whole chart for a head count in `PERFECT_COUNTS`."""
    count = len(players)
    first = [[int(seat) for seat in table.split()] for table in _FIRST_ROUNDS[count].split(",")]
    rounds = []
    for turn in range(count - 1 + count % 2):
        tables = [[players[_moved(seat, turn, count)] for seat in table] for table in first]
        out = (players[turn],) if count % 2 else ()
        rounds.append(Draw(tuple(((a, b), (c, d)) for a, b, c, d in tables), out))
    return tuple(rounds)


def _moved(seat: int, turn: int, count: int) -> int:
    if count == 9:  # Nine has no cyclic chart: its seats move on a 3 by 3 grid.
        return (seat // 3 + turn // 3) % 3 * 3 + (seat + turn) % 3
    if count % 2:
        return (seat + turn) % count
    return seat if seat == count - 1 else (seat + turn) % (count - 1)
