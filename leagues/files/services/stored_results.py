"""The competition's results as they stand, and which of a file's sides they belong to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from leagues.files.reading.name_matching import MatchedSide, Sitting
from leagues.files.reading.records import BadRow, Side, What
from leagues.files.services.journal import retyped_games
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import PRESENT, SideKey, side_keys
from leagues.files.services.result_rows import Cell, ResultRow
from leagues.matches.queries import ListedGame, ListedMatch
from leagues.models import NightTotal

Spelling = tuple[str, tuple[str, ...]]


@dataclass(eq=False, slots=True)
class StoredResult:
    """A finished game, a forfeit, a bye or a night's total."""

    part: Part
    night: date
    sides: tuple[SideKey, ...]
    cells: tuple[Cell, ...]
    match: ListedMatch | None = None
    game: ListedGame | None = None
    total: NightTotal | None = None
    batch: int | None = None
    # Someone has changed it here since it was imported.
    retyped: bool = False
    # A row of the file stands for it.
    claimed: bool = False

    def cells_of(self, sides: list[SideKey]) -> tuple[Cell, ...]:
        return tuple([self.cells[self.sides.index(side)] for side in sides])

    def in_words(self, sides: list[SideKey], names: Mapping[int, str]) -> str:
        """As in "11 to 7", with the sides in this order."""
        if self.game and not self.game.scored:
            winners = [names[entry] for n in self.game.winners for entry in self.sides[n]]
            return f"a win for {' & '.join(winners)}" if len(self.game.winners) == 1 else "a draw"
        if self.game or self.total:
            return " to ".join(map(str, self.cells_of(sides)))
        return f"a {What.FORFEIT if len(self.sides) > 1 else What.BYE}"


def stored_results(plan: Plan) -> list[StoredResult]:
    competition, games = plan.competition, {}
    if competition and plan.history.games:
        retyped = retyped_games(competition)
        for pk, game in competition.games.filter(detached=False).values_list("pk", "game"):
            if batch := plan.history.games.get(pk):
                games[game] = batch, pk in retyped
    return [result for part in plan.parts for result in _of_part(plan, part, games)]


def _of_part(plan: Plan, part: Part, games: dict[UUID, tuple[int, bool]]) -> Iterator[StoredResult]:
    for match in part.stored:
        sides, states = tuple(side_keys(match)), [side.state for side in match.sides]
        for game in match.games:
            if game.finished:
                cells = game.points if game.scored else (None,) * len(sides)
                batch, retyped = games.get(game.id, (None, False))
                yield StoredResult(part, game.date, sides, cells, match, game, None, batch, retyped)
        if match.finished and set(states) != {PRESENT}:
            absences = ["" if state == PRESENT else state for state in states]
            listed = {side: why for side, why in zip(sides, absences, strict=True) if side}
            result = StoredResult(part, match.night, tuple(listed), tuple(listed.values()), match)
            result.batch, imported = plan.history.absences.get(match.id, (None, states))
            result.retyped = imported != states
            yield result
    for (entry, night), total in part.totals.items():
        result = StoredResult(part, night, ((entry,),), (total.points,), total=total)
        result.batch, points = plan.history.totals.get(total.pk, (None, None))
        result.retyped = points not in {None, total.points}
        yield result


def spelling(side: Side) -> Spelling:
    return side.name, side.players


class KnownSides:
    """Looks sides up without adding anyone to the plan.

    A sheet keeps its spellings after a rename, a merge or last week's answer to "Who is this?".
    Such a side is whoever has the results of its rows that were imported before.
    """

    def __init__(
        self, plan: Plan, rows: Sequence[ResultRow], stored: Sequence[StoredResult]
    ) -> None:
        self._plan, self._stored = plan, stored
        self._known: dict[Spelling, MatchedSide] = {}
        self._by_score: defaultdict[object, list[StoredResult]] = defaultdict(list)
        self.respelt: dict[Spelling, MatchedSide] = {}
        if any(not entrant.is_new for entrant in plan.names.entrants):
            guessed = self._look_up({spelling(s): s for row in rows for s in row.record.sides})
            self._recognise([row for row in rows if row.imported_before and not self.of(row)])
            self._known = guessed | self._known

    def of(self, row: ResultRow) -> tuple[MatchedSide, ...]:
        """Empty unless the competition has all of them."""
        found = [self._known.get(spelling(side)) for side in row.record.sides]
        return tuple(filter(None, found)) if all(found) else ()

    def could_be(self, row: ResultRow) -> list[StoredResult]:
        """The results with the row's night and scores, and those of its sides that are known."""
        if not self._by_score:
            for result in self._stored:
                for night in (result.night, None):
                    self._by_score[_score(night, result.cells)].append(result)
        known = {
            (self._known[spelling(side)].entries, cell)
            for side, cell in zip(row.record.sides, row.cells, strict=True)
            if spelling(side) in self._known
        }
        alike = self._by_score.get(_score(row.night, row.cells), [])
        return [each for each in alike if known <= set(zip(each.sides, each.cells, strict=True))]

    def _look_up(self, sides: dict[Spelling, Side]) -> dict[Spelling, MatchedSide]:
        """Gives those that are known only if a new name is taken for a substitute."""
        names, guessed = deepcopy(self._plan.names), dict[Spelling, MatchedSide]()
        for written, side in sides.items():
            with suppress(BadRow):
                matched = names.side(side)
                if not any(entrant.is_new for entrant in matched.entrants):
                    asked = (s.player for s in matched.sittings if s in names.person.stand_ins)
                    is_sure = all(map(names.person.had, asked))
                    (self._known if is_sure else guessed)[written] = matched
        return guessed

    def _recognise(self, rows: Sequence[ResultRow]) -> None:
        named = {side.entries for side in self._known.values()}
        options: dict[Spelling, set[SideKey]] = {}
        for row in rows:
            written = list(map(spelling, row.record.sides))
            # With no known opponent to go by, a side that the file also names is someone else.
            taken = {self._known[w].entries for w in written if w in self._known} or named
            results = self.could_be(row)
            for side, cell in zip(written, row.cells, strict=True):
                pairs = (pair for r in results for pair in zip(r.sides, r.cells, strict=True))
                found = {key for key, theirs in pairs if theirs == cell} - taken
                if found and side not in self._known:
                    options[side] = options.get(side, found) & found
        by_id = {entrant.id: entrant for entrant in self._plan.names.entrants}
        for side, keys in options.items():
            if len(keys) == 1:
                entrants = tuple(by_id[entry] for entry in keys.pop())
                alone = [e.players[0] for e in entrants] if self._plan.names.ranks_players else []
                self.respelt[side] = MatchedSide(entrants, tuple(Sitting(p, p) for p in alone))
        self._known |= self.respelt


def _score(night: date | None, cells: Sequence[Cell]) -> object:
    return night, frozenset(Counter(cells).items())
