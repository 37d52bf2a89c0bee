"""A name and its points in each row: a night's total, or half of a game that takes two rows."""

from itertools import groupby, pairwise

from leagues.core.names import name_key
from leagues.files.reading.cells import OUTCOMES
from leagues.files.reading.choices import Rows
from leagues.files.reading.dated_rows import DatedRows
from leagues.files.reading.layout import Layout
from leagues.files.reading.tabs import FileRow
from leagues.files.reading.values import whole_number

QUESTION = "Is each row a total for the night, or is each game written as two rows?"
# Fewer games than these could have one winning score by chance.
_ENOUGH_GAMES = 3


def rows_by_the_sheet(dated: DatedRows) -> Rows | None:
    """None if the sheet shows neither, or both."""
    layout, nights = dated.cells.layout, _nights(dated)
    is_headed_total = "total" in layout.heading_words(layout.columns["total"])
    if _look_like_games(layout, nights):
        return None if is_headed_total else Rows.GAMES
    # Games for three are not read in this way, but must not be taken for totals either.
    uneven = sum(len(rows) for rows in nights if len(rows) % 2 and len(rows) % 3)
    return Rows.TOTALS if is_headed_total or 2 * uneven > sum(map(len, nights)) else None


def pair_rows(dated: DatedRows) -> dict[int, str]:
    """A label for the game of each row. The rows of a night that has one over are faults."""
    games: dict[int, str] = {}
    cells, uneven = dated.cells, set[int]()
    for rows in _nights(dated):
        # A row that is left out keeps its place, unless it was the one over.
        kept = [row.number for row in rows if row.number not in cells.choices.left_out]
        numbers = kept if len(rows) % 2 else [row.number for row in rows]
        if len(numbers) % 2:
            why = (
                f"This night has {len(kept)} row{'s' * (len(kept) > 1)}, and a game takes two. "
                "Add the missing row, or number the games in a “Game” column."
            )
            cells.contents.faults += [(number, why) for number in kept]
            uneven.update(kept)
        games |= {number: str(numbers[y - y % 2]) for y, number in enumerate(numbers)}
    dated.rows = [one for one in dated.rows if one.row.number not in uneven]
    return games


def _nights(dated: DatedRows) -> list[list[FileRow]]:
    """Each run of rows with one date and round, without its byes."""
    points = dated.cells.layout.columns["total"]
    rows = sorted([*dated.rows, *dated.left_out], key=lambda one: one.row.number)
    playing = (one for one in rows if one.row.at(points).lower() != "bye")
    runs = groupby(playing, lambda one: (one.night, one.round))
    return [[one.row for one in run] for _, run in runs]


def _look_like_games(layout: Layout, nights: list[list[FileRow]]) -> bool:
    name, winner = layout.columns["name"], layout.columns.get("winner")
    pairs = [pair for rows in nights for pair in zip(rows[::2], rows[1::2], strict=False)]
    if not pairs or any(len(rows) % 2 for rows in nights):
        return False
    if any(name_key(one.at(name)) == name_key(other.at(name)) for one, other in pairs):
        return False
    outcomes = ({OUTCOMES.get(row.at(winner).lower()) for row in pair} for pair in pairs)
    if all(both == {"won", "lost"} for both in outcomes):
        return True
    return _are_set_apart(layout, nights) or _end_at_a_target(layout, nights, pairs)


def _are_set_apart(layout: Layout, nights: list[list[FileRow]]) -> bool:
    """Within a night, an empty row or the date written again comes after every second row."""
    when = layout.each("date", "round")
    breaks = [
        (y % 2 == 1, row.number > above.number + 1, any(map(row.at, when)))
        for rows in nights
        for y, (above, row) in enumerate(pairwise(rows))
    ]
    starts, gaps, dates = zip(*breaks, strict=True)
    return any(starts) and starts in {gaps, dates}


def _end_at_a_target(
    layout: Layout, nights: list[list[FileRow]], pairs: list[tuple[FileRow, FileRow]]
) -> bool:
    """One of each two has a score that no loser has: always the same, or teams play again."""
    name, points = layout.columns["name"], layout.columns["total"]
    written = ([whole_number(row.at(points)) for row in pair] for pair in pairs)
    scores = [sorted((a, b)) for a, b in written if a is not None and b is not None]
    if len(scores) < _ENOUGH_GAMES:
        return False
    lows, highs = zip(*scores, strict=True)
    again = sum(len(rows) - len({name_key(row.at(name)) for row in rows}) for rows in nights)
    return max(lows) < min(highs) and (len(set(highs)) == 1 or again > 1)
