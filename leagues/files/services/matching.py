"""Finds each game, forfeit and bye its match: one that waits for it, or else a new one."""

import json
from dataclasses import dataclass
from datetime import date

from leagues.competitions.services.stages import MOST_GAMES
from leagues.files.reading.records import BadRow, What
from leagues.files.reading.report import Effect
from leagues.files.services.job import Job
from leagues.files.services.judging import Judge, OddScore, effect_of
from leagues.files.services.on_record import Opponents, Played, Score, fixtures_of, is_on_a_pad
from leagues.files.services.planned import ImportedMatch
from leagues.files.services.rows import ResultRow
from leagues.files.services.writing import close_finished_rounds, write_matches
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.services.matches import UNDER_WAY
from leagues.matches.services.rounds import discard_empty_nights
from leagues.models import Stage


def import_matches(job: Job, stage: Stage, rows: list[ResultRow]) -> None:
    if not rows:
        return
    played, fixtures = _on_record(stage)
    for row in rows:
        for _ in range(row.twins):
            played.claim(_score(row), row.night)
    new = []
    for row in rows:
        if played.claim(_score(row), row.night):
            job.tell(row.record.row, Effect.ALREADY, str(row))
        else:
            new.append(row)
    scheduled = stage.handler.has_draw and stage.rounds.exists()
    matcher = _Matcher(job, stage, played, fixtures, scheduled)
    for done, row in enumerate(new):
        job.progress("Checking", done, len(new))
        try:
            effect, remark = matcher.add(row)
        except BadRow as why:
            effect, remark = effect_of(why), str(why)
        job.tell(row.record.row, effect, str(row), remark)
        if effect in {Effect.ADDED, Effect.FILLS}:
            job.journal.fingerprints.append(row.fingerprint)
    if job.saving and not job.report.stoppers:
        write_matches(job, stage, matcher.planned)
        if not stage.handler.is_bracket:
            close_finished_rounds(job, stage)
        discard_empty_nights(stage.competition)


def _on_record(stage: Stage) -> tuple[Played, dict[Opponents, list[ListedMatch]]]:
    matches = list_matches(stage.matches.all())
    return Played(matches), fixtures_of(matches)


def _score(row: ResultRow) -> Score:
    played = row.record.what is What.GAME
    values = (side.score or 0 if played else side.absence or "present" for side in row.record.sides)
    return frozenset(zip(row.sides, values, strict=True))


@dataclass
class _Matcher:
    job: Job
    stage: Stage
    played: Played
    fixtures: dict[Opponents, list[ListedMatch]]
    scheduled: bool

    def __post_init__(self) -> None:
        self.judge = Judge(self.job, self.stage)
        self.planned: list[ImportedMatch] = []
        # The match that these sides' next game may belong to.
        self.latest: dict[Opponents, ImportedMatch] = {}

    def add(self, row: ResultRow) -> tuple[Effect, str]:
        record, opponents = row.record, frozenset(row.sides)
        if record.what is What.BYE and self.scheduled:
            return Effect.ALREADY, "The schedule has its own byes."
        match = self.latest.get(opponents)
        if match is None or not match.goes_on_with(row):
            fixture = self._fixture(row, opponents)
            if fixture is None and self.scheduled and self.played.claim(_score(row), None):
                return Effect.ALREADY, "It is on record for another night."
            self._check_no_other_result(row, opponents, fixture)
            match = ImportedMatch(self.stage, row, fixture, self._night(row, fixture))
        row.night = match.night
        remark = ""
        if record.what is What.GAME:
            remark = self._add_game(match, row)
        elif match.results:
            raise BadRow("That match already has a game, so it cannot be forfeited.")
        self._keep(match, opponents)
        if match.fixture:
            where = match.fixture.round_name or f"Match {match.fixture.number}"
            return Effect.FILLS, f"{where}. {remark}".strip()
        return Effect.ADDED, f"Not on the schedule. {remark}".strip() if self.scheduled else remark

    def _add_game(self, match: ImportedMatch, row: ResultRow) -> str:
        if len(match.results) >= MOST_GAMES * self.stage.tables_per_match:
            raise BadRow(f"A match has at most {MOST_GAMES} games. Check the “match” column.")
        order = list(map(row.sides.index, match.sides))
        board = len(match.results) % self.stage.tables_per_match
        own_rules = match.fixture and match.fixture.own_rules_json
        judged = self.judge(row, order, board, own_rules and json.loads(own_rules))
        match.add(judged)
        return judged.sheet.oddity and f"Accepted: {judged.sheet.oddity}"

    def _keep(self, match: ImportedMatch, opponents: Opponents) -> None:
        if self.latest.get(opponents) is not match:
            self.latest[opponents] = match
            self.planned.append(match)
            if match.fixture:
                self.fixtures[opponents].remove(match.fixture)

    def _advance(self) -> None:
        """Who meets next depends on the results so far, so they are written even in a preview."""
        write_matches(self.job, self.stage, self.planned)
        waiting = list_matches(self.stage.matches.filter(status__in=UNDER_WAY))
        self.planned, self.latest, self.fixtures = [], {}, fixtures_of(waiting)

    def _fixture(self, row: ResultRow, opponents: Opponents) -> ListedMatch | None:
        def distance(fixture: ListedMatch) -> tuple[bool, bool]:
            in_round = bool(fixture.round and str(fixture.round) == row.record.round)
            return not in_round, fixture.night != row.night

        if self.stage.handler.is_bracket and self.planned and not self.fixtures.get(opponents):
            self._advance()
        waiting = self.fixtures.get(opponents, [])
        if not self.stage.handler.has_draw:
            # Here a match waits only for its own night's games, and never for a game under way.
            waiting = [f for f in waiting if f.night == row.night and not is_on_a_pad(f)]
        fixture = min(waiting, key=distance, default=None)
        if fixture and is_on_a_pad(fixture):
            raise BadRow(f"Its match, in {fixture.round_name}, is being scored on a pad.")
        if fixture is None and self.stage.handler.is_bracket:
            raise BadRow(
                "The bracket has no match waiting for these sides. Draw it first, and list the "
                "results in the order in which they were played."
            )
        return fixture

    def _check_no_other_result(
        self, row: ResultRow, opponents: Opponents, fixture: ListedMatch | None
    ) -> None:
        if not self.scheduled or row.night is None or self.job.choices.accepts(row.record.row):
            return
        due = fixture and fixture.night == row.night
        if not due and self.played.has_another(opponents, row.night):
            raise OddScore(
                "These sides already have a different result that night. Correct it on its "
                "match's page, or accept this as one more game."
            )

    def _night(self, row: ResultRow, fixture: ListedMatch | None) -> date:
        if row.night:
            return row.night
        if fixture:
            return fixture.night
        self.job.report.undated = True
        self.job.report.note(f"Results without a date are dated {self.job.today}.")
        return self.job.today
