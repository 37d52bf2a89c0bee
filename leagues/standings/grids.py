"""The cross-table, and the table of scores night by night."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import permutations, product
from typing import NamedTuple

from leagues.matches.cards import match_url
from leagues.matches.queries import ListedMatch, ListedSide
from leagues.models import Competition
from leagues.ranking.nights import NightTable
from leagues.ranking.settings import Measure
from leagues.ranking.standings import StandingsRow
from leagues.ranking.wording import (
    best_game_in_words,
    measured,
    points_in_parts,
    score_in,
    scoreline,
    winners_in_words,
)
from leagues.standings.queries import Standings

# A cross-table grows with the square of its rows, and past this nobody could read it.
CROSS_TABLE_ROWS = 64


class CrossResult(NamedTuple):
    text: str
    outcome: str
    url: str


class CrossRow(NamedTuple):
    id: int
    name: str
    # For each row of the division, their meetings. None is the row itself.
    cells: list[list[CrossResult] | None]


class NightCell(NamedTuple):
    text: str
    dropped: bool
    won: bool


class NightRow(NamedTuple):
    id: int
    name: str
    cells: list[NightCell]
    score: str
    # As in "36 + 12", if the score holds points for not playing.
    parts: str


class NightHonours(NamedTuple):
    night: date
    winners: str
    best_game: str


def cross_table_pages(standings: Standings) -> list[dict[str, list[int]]]:
    """Each page's divisions, with their entries in order. One that is too big has none."""
    pages: list[dict[str, list[int]]] = [{}]
    for division, rows in standings.divisions():
        ids = [row.entry for row in rows]
        ids = ids if len(ids) <= CROSS_TABLE_ROWS else []
        if sum(len(each) ** 2 for each in (ids, *pages[-1].values())) > CROSS_TABLE_ROWS**2:
            pages.append({})
        pages[-1][division] = ids
    return pages


def cross_table(
    competition: Competition,
    standings: Standings,
    page: dict[str, list[int]],
    matches: list[ListedMatch],
) -> list[tuple[str, list[CrossRow]]]:
    met: dict[tuple[int, int], list[CrossResult]] = defaultdict(list)
    for match in (match for match in matches if not match.is_bye):
        url, begun = match_url(competition, match), match.round in standings.rounds
        for side, opposition in permutations(match.sides, 2):
            for pair in product(side.entry_ids, opposition.entry_ids):
                met[pair].append(CrossResult(*_result(match, side, opposition, begun), url))

    divisions = []
    for division, ids in page.items():
        cells = {a: [None if a == b else met.get((a, b), []) for b in ids] for a in ids}
        divisions.append((division, [CrossRow(a, standings.names[a], cells[a]) for a in ids]))
    return divisions


def _result(match: ListedMatch, own: ListedSide, other: ListedSide, begun: bool) -> tuple[str, str]:
    """The text and the outcome of one side's meeting with another."""
    # A withdrawal's walkovers are marked in advance, but count only as their rounds come.
    if not match.finished or (match.has_withdrawal and not begun):
        return f"R{match.round}" if match.round else "…", ""
    outcome = "lost" if not own.won else "drawn" if other.won else "won"
    if own.absent or other.absent:
        return "forfeit", outcome
    score = match.score
    return scoreline([score[own.position], score[other.position]]) if score else outcome, outcome


def night_rows(
    standings: Standings, nights: Sequence[NightTable]
) -> list[tuple[str, list[NightRow]]]:
    tallies = {(night.night, row.entry): row.tally for night in nights for row in night.rows}
    winners = {(night.night, row.entry) for night in nights for row in night.winners}

    def cell(row: StandingsRow, night: date) -> NightCell:
        tally = tallies.get((night, row.entry))
        text = measured(tally, standings.measure) if tally else "–"
        return NightCell(text, night in row.dropped_nights, (night, row.entry) in winners)

    def shown(row: StandingsRow) -> NightRow:
        cells = [cell(row, night.night) for night in nights]
        in_parts = row.tally.points_awarded and standings.measure is Measure.TOTAL_POINTS
        parts = points_in_parts(row.tally) if in_parts else ""
        score = score_in(standings.measure, row.score)
        return NightRow(row.entry, standings.names[row.entry], cells, score, parts)

    return [(division, list(map(shown, rows))) for division, rows in standings.divisions()]


def night_honours(
    standings: Standings, nights: Sequence[NightTable], former: Mapping[date, dict[int, str]]
) -> Iterator[NightHonours]:
    """Each night's winner and best game, the latest first, under the names of that night."""
    for night in reversed(nights):
        names = standings.names | former.get(night.night, {})
        if winners := winners_in_words(night, standings.measure, names):
            yield NightHonours(night.night, winners, best_game_in_words(night, names))
