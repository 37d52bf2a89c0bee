"""A match as an import is about to write it."""

from datetime import date

from leagues.files.reading.records import What
from leagues.files.services.judging import Judged
from leagues.files.services.on_record import side_keys
from leagues.files.services.rows import ResultRow
from leagues.formats.deciding import Decide, GameResult, Verdict, decide
from leagues.matches.queries import ListedMatch
from leagues.models import MatchSide, Stage

State = MatchSide.State


class ImportedMatch:
    def __init__(
        self, stage: Stage, row: ResultRow, fixture: ListedMatch | None, night: date
    ) -> None:
        self.stage, self.record, self.fixture, self.night = stage, row.record, fixture, night
        self.sides = side_keys(fixture) if fixture else row.sides
        self.games: list[Judged] = []
        # Of the games that it already had, too.
        earlier = fixture.games if fixture else ()
        self.results = [GameResult(game.points, game.winners) for game in earlier if game.finished]
        absences = {
            key: side.absence for key, side in zip(row.sides, row.record.sides, strict=True)
        }
        self.states = [absences[key] or State.PRESENT.value for key in self.sides]
        if row.record.what is What.BYE:
            self.sides, self.states = [*self.sides, ()], [*self.states, State.BYE.value]
        extras = row.record.extras
        self.length = (fixture.own_games if fixture else extras.games) or stage.games
        way = fixture.own_decided_by if fixture else extras.decided_by
        self.decided_by = Decide(way or stage.decided_by)
        self.verdict = self._decide()

    def _decide(self) -> Verdict:
        count = len(self.sides)
        if self.record.what is not What.GAME:
            present = tuple(n for n, state in enumerate(self.states) if state == State.PRESENT)
            return Verdict((0,) * count, (0,) * count, present, 0)
        return decide(
            self.results,
            sides=count,
            games=self.length * self.stage.tables_per_match,
            by=self.decided_by,
            must_win=self.stage.handler.must_win,
        )

    @property
    def is_over(self) -> bool:
        return self.record.what is not What.GAME or bool(self.verdict.winners)

    def goes_on_with(self, row: ResultRow) -> bool:
        """Whether a later row, with the same sides, is this match's next game."""
        mine, theirs = self.record, row.record
        if {mine.what, theirs.what} != {What.GAME} or mine.match != theirs.match:
            return False
        if mine.round != theirs.round or (mine.night != theirs.night and not mine.match):
            return False
        # Rows that the file itself calls one match stay together, however many they are.
        labelled = bool(mine.match) and mine.night == theirs.night and self.fixture is None
        return labelled or not self.is_over

    def add(self, game: Judged) -> None:
        if self.results and self.is_over:
            self.length = -(-(len(self.results) + 1) // self.stage.tables_per_match)
            if self.decided_by is Decide.BEST_OF:
                self.decided_by = Decide.GAMES
        self.games.append(game)
        self.results.append(game.sheet.result)
        self.verdict = self._decide()
