"""The cross-table, and the table of scores night by night."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from leagues.matches.cards import match_url
from leagues.matches.queries import ListedMatch
from leagues.models import Competition
from leagues.ranking.settings import Measure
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
        for own, side in enumerate(match.sides):
            for other, opposition in enumerate(match.sides):
                pairs = ((a, b) for a in side.entry_ids for b in opposition.entry_ids)
                for pair in pairs if own != other else ():
                    met[pair].append(_result(match, own, other, url, begun=begun))

    divisions = []
    for division, ids in page.items():
        cells = {a: [None if a == b else met.get((a, b), []) for b in ids] for a in ids}
        divisions.append((division, [CrossRow(a, standings.names[a], cells[a]) for a in ids]))
    return divisions


def _result(match: ListedMatch, own: int, other: int, url: str, *, begun: bool) -> CrossResult:
    side, opposition = match.sides[own], match.sides[other]
    # A withdrawal's walkovers are marked in advance, but count only as their rounds come.
    if not match.finished or (match.has_withdrawal and not begun):
        return CrossResult(f"R{match.round}" if match.round else "…", "", url)
    outcome = "lost" if not side.won else "drawn" if opposition.won else "won"
    if side.absent or opposition.absent:
        return CrossResult("forfeit", outcome, url)
    return CrossResult(scoreline([side.points, opposition.points]), outcome, url)


def night_rows(
    standings: Standings, nights: Sequence[NightScores]
) -> list[tuple[str, list[NightRow]]]:
    def shown(row: StandingsRow) -> NightRow:
        cells = [_night_cell(row, night, standings.measure) for night in nights]
        return NightRow(row.entry, standings.names[row.entry], cells, figure(row.score))

    return [(division, list(map(shown, rows))) for division, rows in standings.divisions()]


def _night_cell(row: StandingsRow, night: NightScores, measure: Measure) -> NightCell:
    tally = night.tallies.get(row.entry)
    return NightCell(
        text=figure(tally.value(measure)) if tally else "–",
        dropped=night.night in row.dropped_nights,
        high=row.entry in night.high_scorers,
    )


def high_scores(standings: Standings, nights: Sequence[NightScores]) -> list[tuple[date, str, str]]:
    """Each night with its high score and who made it, the latest first."""
    names = standings.names
    return [
        (night.night, figure(night.high_score), ", ".join(names[e] for e in night.high_scorers))
        for night in reversed(nights)
        if night.high_score is not None
    ]
