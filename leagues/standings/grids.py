"""The cross-table, and the table of scores night by night."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import permutations, product
from typing import NamedTuple

from leagues.matches.cards import match_url
from leagues.matches.queries import ListedMatch, ListedSide
from leagues.models import Competition
from leagues.ranking.standings import NightScores, StandingsRow
from leagues.ranking.wording import figure, scoreline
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
    high: bool


class NightRow(NamedTuple):
    id: int
    name: str
    cells: list[NightCell]
    score: str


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
    text = "forfeit" if own.absent or other.absent else scoreline([own.points, other.points])
    return text, "lost" if not own.won else "drawn" if other.won else "won"


def night_rows(
    standings: Standings, nights: Sequence[NightScores]
) -> list[tuple[str, list[NightRow]]]:
    def cell(row: StandingsRow, night: NightScores) -> NightCell:
        tally = night.tallies.get(row.entry)
        text = figure(tally.value(standings.measure)) if tally else "–"
        return NightCell(text, night.night in row.dropped_nights, row.entry in night.high_scorers)

    def shown(row: StandingsRow) -> NightRow:
        cells = [cell(row, night) for night in nights]
        return NightRow(row.entry, standings.names[row.entry], cells, figure(row.score))

    return [(division, list(map(shown, rows))) for division, rows in standings.divisions()]


def high_scores(standings: Standings, nights: Sequence[NightScores]) -> list[tuple[date, str, str]]:
    """Each night with its high score and who made it, the latest first."""
    names = standings.names
    return [
        (night.night, figure(night.high_score), ", ".join(names[e] for e in night.high_scorers))
        for night in reversed(nights)
        if night.high_score is not None
    ]
