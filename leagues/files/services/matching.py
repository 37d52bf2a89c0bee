"""Finds the match for each game, forfeit and bye: a stored one, a waiting one, or a new one."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from leagues.competitions.services.stages import MOST_GAMES
from leagues.files.reading.records import BadRow, What
from leagues.files.services import writing
from leagues.files.services.job import Job
from leagues.files.services.judging import Judge, OddScore, ResultRow, SideKey, try_row
from leagues.files.services.report import Effect
from leagues.files.services.writing import ImportedMatch, side_keys
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.services.matches import UNDER_WAY
from leagues.matches.services.rounds import discard_empty_nights
from leagues.models import MatchSide, Stage

# Who met, and for each side its points or why it has none.
Opponents = frozenset[SideKey]
Score = frozenset[tuple[SideKey, int | str]]


def import_matches(job: Job, stage: Stage, rows: list[ResultRow]) -> None:
    if not rows:
        return
    matcher = _Matcher(job, stage)
    for row in rows:
        for _ in range(row.repeats):
            matcher.stored.claim(_score(row), row.night)
    new = []
    for row in rows:
        if matcher.stored.claim(_score(row), row.night):
            job.add_line(row.record.row, Effect.ALREADY, str(row))
        else:
            new.append(row)
    for done, row in enumerate(new):
        job.progress("Checking", done, len(new))
        try_row(job, row, matcher.add)
    if job.saving and not job.report.blocking:
        writing.write_matches(job, stage, matcher.planned)
        if not stage.handler.is_bracket:
            writing.close_finished_rounds(job, stage)
        discard_empty_nights(stage.competition)


def _score(row: ResultRow) -> Score:
    played = row.record.what is What.GAME
    values = (side.score or 0 if played else side.absence or "present" for side in row.record.sides)
    return frozenset(zip(row.sides, values, strict=True))


class _Matcher:
    def __init__(self, job: Job, stage: Stage) -> None:
        self.job, self.stage, self.judge = job, stage, Judge(job, stage)
        matches = list_matches(stage.matches.all())
        self.stored, self.fixtures = _StoredResults(matches), _fixtures_of(matches)
        self.scheduled = stage.handler.has_draw and stage.rounds.exists()
        self.planned: list[ImportedMatch] = []
        # The match that these sides' next game may belong to.
        self.latest: dict[Opponents, ImportedMatch] = {}

    def add(self, row: ResultRow) -> tuple[Effect, str]:
        record, opponents = row.record, frozenset(row.sides)
        if record.what is What.BYE and self.scheduled:
            return Effect.ALREADY, "The schedule has its own byes."
        match = self.latest.get(opponents)
        if match is None or not match.continues_with(row):
            fixture = self._fixture(row, opponents)
            if fixture is None and self.scheduled and self.stored.claim(_score(row), None):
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
        writing.write_matches(self.job, self.stage, self.planned)
        waiting = list_matches(self.stage.matches.filter(status__in=UNDER_WAY))
        self.planned, self.latest, self.fixtures = [], {}, _fixtures_of(waiting)

    def _fixture(self, row: ResultRow, opponents: Opponents) -> ListedMatch | None:
        def distance(fixture: ListedMatch) -> tuple[bool, bool]:
            in_round = bool(fixture.round and str(fixture.round) == row.record.round)
            return not in_round, fixture.night != row.night

        if self.stage.handler.is_bracket and self.planned and not self.fixtures.get(opponents):
            self._advance()
        waiting = self.fixtures.get(opponents, [])
        if not self.stage.handler.has_draw:
            # Here a match waits only for its own night's games, and never for a game under way.
            waiting = [f for f in waiting if f.night == row.night and not _is_on_a_pad(f)]
        fixture = min(waiting, key=distance, default=None)
        if fixture and _is_on_a_pad(fixture):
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
        if not due and self.stored.has_another(opponents, row.night):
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


class _StoredResults:
    """The stage's results. Each can be claimed once, by the row that repeats it."""

    def __init__(self, matches: Iterable[ListedMatch]) -> None:
        self._nights: defaultdict[Score, Counter[date]] = defaultdict(Counter)
        self._unclaimed: Counter[tuple[Opponents, date]] = Counter()
        for match in matches:
            keys, states = side_keys(match), [side.state for side in match.sides]
            for game in match.games:
                if game.counted:
                    self._add(zip(keys, game.points, strict=True), game.date)
            if match.finished and set(states) != {MatchSide.State.PRESENT}:
                self._add((side for side in zip(keys, states, strict=True) if side[0]), match.night)

    def claim(self, score: Score, night: date | None) -> bool:
        """Take a result with this score, from this night or with None from any."""
        nights = self._nights.get(score)
        if nights and night is None:
            night = next(iter(+nights), None)
        if not nights or night is None or nights[night] < 1:
            return False
        nights[night] -= 1
        self._unclaimed[frozenset(key for key, _ in score), night] -= 1
        return True

    def has_another(self, opponents: Opponents, night: date) -> bool:
        """Whether these sides have a result that night which no row of the file repeats."""
        return self._unclaimed[opponents, night] > 0

    def _add(self, sides: Iterable[tuple[SideKey, int | str]], night: date) -> None:
        score = frozenset(sides)
        self._nights[score][night] += 1
        self._unclaimed[frozenset(key for key, _ in score), night] += 1


def _fixtures_of(matches: Iterable[ListedMatch]) -> dict[Opponents, list[ListedMatch]]:
    """The matches that can take a result, earliest first."""
    fixtures = defaultdict(list)
    for match in sorted(matches, key=lambda match: match.number):
        if match.status in UNDER_WAY:
            fixtures[frozenset(side_keys(match))].append(match)
    return fixtures


def _is_on_a_pad(match: ListedMatch) -> bool:
    return any(game.last_line and not game.finished for game in match.games)
