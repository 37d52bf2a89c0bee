"""The competition's results as they stand, each with the import that brought it, if one did."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from leagues.files.reading.records import What
from leagues.files.services.journal import retyped_games
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import PRESENT, SideKey, side_keys
from leagues.files.services.result_rows import Cell
from leagues.matches.queries import ListedGame, ListedMatch
from leagues.models import NightTotal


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
