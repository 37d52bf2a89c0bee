"""Games that have a row for each player or side: telling them from totals, and joining them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from leagues.core.names import name_key
from leagues.core.rosters import split_side
from leagues.files.reading.accounting import named_rows
from leagues.files.reading.choices import Rows
from leagues.files.reading.dated_rows import DatedRows
from leagues.files.reading.game_headings import COLOURS
from leagues.files.reading.headings import PLACES, words
from leagues.files.reading.layout import Layout
from leagues.files.reading.records import LONGEST_NOTE, BadRow, Contents, ResultRecord, Side, What
from leagues.files.reading.tabs import FileRow
from leagues.files.reading.values import OUTCOMES, whole_number
from scoring.engine.wording import quoted

T = TypeVar("T")

# When a game's rows are of different kinds, the first of these is the game's.
_STRONGEST_FIRST = (What.BYE, What.FORFEIT, What.GAME, What.RESULT, What.FIXTURE)
_LABELS = {*PLACES, *COLOURS, "team", "side", "ns", "ew", "n", "s", "e", "w"}
ROWS_QUESTION = "Is each row a total for the night, or is each game written as two rows?"
# Fewer games than these could have one winning score by chance.
_ENOUGH_GAMES = 3


class OwnRow(NamedTuple):
    """Its first side is its own."""

    record: ResultRecord
    # What its "Game" column says.
    game: str


def join_rows(rows: Sequence[OwnRow], contents: Contents, *, whole: bool) -> list[ResultRecord]:
    """`whole` rows each tell all of a game, so they are joined only if most are there twice."""
    joined, faults = [], []
    games = _games(rows)
    for game in games:
        try:
            joined.append((_one_game(game), game))
        except BadRow as why:
            named = named_rows(record.row for record in game).capitalize()
            faults += [(record.row, f"{named}: {why}" if game[1:] else str(why)) for record in game]
    if whole and 2 * sum(len(game) for _, game in joined if game[1:]) < len(rows):
        return [row.record for row in rows]
    contents.faults += sorted(faults)
    contents.joined |= {other.row: one.row for one, game in joined for other in game[1:]}
    return [record for record, _ in joined]


def _games(rows: Sequence[OwnRow]) -> list[list[ResultRecord]]:
    """A player's second row against the same people is their second game."""
    games = defaultdict(list)
    seen: Counter[Hashable] = Counter()
    for record, game in rows:
        own = record.sides[0]
        meeting = frozenset(map(_who, record.sides)) if record.sides[1:] else None
        key = record.night, record.round, record.table, record.match, game, meeting
        if record.what is What.BYE:
            key = (*key[:-1], frozenset([_who(own)]))
        writer = key, name_key(own.players[0] if own.players else own.name)
        seen[writer] += 1
        games[key, seen[writer]].append(record)
    return list(games.values())


def _who(side: Side) -> frozenset[str]:
    names = [side.name] if side.name else side.players
    return frozenset(name_key(part) for name in names for part in split_side(name))


def _one_game(game: list[ResultRecord]) -> ResultRecord:
    told = defaultdict(list)
    for record in game:
        for side in record.sides:
            told[_who(side)].append(side)
    sides = tuple(map(_one_side, told.values()))
    unpaired = all(len(record.sides) == 1 and len(_who(record.sides[0])) == 1 for record in game)
    if unpaired and len(sides) > 3 and not any(side.name for side in sides):
        raise BadRow("The file does not say who were partners. Add a “Partner” or “Team” column.")
    decided = [record for record in game if record.winner is not None or record.what is What.RESULT]
    winners = {None if r.winner is None else _who(r.sides[r.winner]) for r in decided}
    if len(winners) > 1:
        raise BadRow("They disagree about who won.")
    winner = next(iter(winners), None)
    what = next((w for w in _STRONGEST_FIRST if any(r.what is w for r in game)), game[0].what)
    if what is What.GAME and (unscored := [side for side in sides if side.score is None]):
        raise BadRow(f"No row gives the score of {quoted(str(unscored[0]))} in this game.")
    note = " ".join(dict.fromkeys(filter(None, (record.note for record in game))))[:LONGEST_NOTE]
    place = None if winner is None else list(told).index(winner)
    return replace(game[0], what=what, sides=sides, winner=place, note=note)


def _one_side(tellings: list[Side]) -> Side:
    first = tellings[0]
    spelt = {name_key(name): name for side in tellings[::-1] for name in side.players}
    keys = dict.fromkeys(name_key(name) for side in tellings for name in side.players)
    players = tuple(spelt[key] for key in keys)
    if not first.name:
        players = max((side.players for side in tellings), key=len)
    # Beside the players, "A" or "Red" only tells the sides apart.
    is_label = bool(players) and _LABELS.issuperset(words(first.name))
    return Side(
        "" if is_label else first.name,
        players,
        _agreed(first, (side.score for side in tellings)),
        _agreed(first, (side.absence or None for side in tellings)) or "",
        _agreed(first, (side.games_won for side in tellings)),
    )


def _agreed(side: Side, values: Iterable[T | None]) -> T | None:
    found = list(dict.fromkeys(value for value in values if value is not None))
    if len(found) > 1:
        raise BadRow(f"They disagree: {quoted(str(side))} has {found[0]} and {found[1]}.")
    return found[0] if found else None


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
