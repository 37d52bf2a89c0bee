"""The cast of the engine's tests."""

from scoring.engine import Scoreboard, parse_line, resolve_rules

NAMES = ("Ann", "Bea", "Cal", "Dov", "Eve", "Fay", "Gus", "Hal", "Ida")


def table(sides=2, size=2):
    """Sides seated in the order of NAMES: Ann and Cal play Bea and Dov."""
    return [list(NAMES[side : sides * size : sides]) for side in range(sides)]


def usual_table(preset):
    return table(preset.sides, preset.players_per_side)


def every_table(rules):
    shapes = [(sides, size) for size in (1, 2, 3) for sides in range(2, 9 // size + 1)]
    if rules.partners == "called":
        shapes = [(sides, size) for sides, size in shapes if size == 1 and sides > 2]
    return [table(*shape) for shape in shapes]


def board_at(*totals, preset="four-point", **options):
    """A game whose sides stand at these totals: two pairs, or else single players."""
    sides = table() if len(totals) == 2 else table(len(totals), 1)
    return play(Scoreboard.start(resolve_rules(preset, options), sides), adjust=totals)


def play(board, **line):
    return board.play(parse_line(line))
