"""Finds the match for each result or fixture: one that is waiting for it, or a new one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from leagues.competitions.services.schedule import plan_of
from leagues.competitions.services.stages import MOST_GAMES
from leagues.files.reading.records import BadRow, What
from leagues.files.reading.values import whole_number
from leagues.files.services.brackets import PlannedBracket
from leagues.files.services.comparing import IMPORTED_BEFORE, Comparison
from leagues.files.services.judging import Judge
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import (
    PRESENT,
    Opponents,
    PlannedMatch,
    SideKey,
    is_on_a_pad,
)
from leagues.files.services.report import Effect
from leagues.files.services.result_rows import OddScore, ResultRow, try_row
from leagues.formats.deciding import Decide, winners_in_order
from leagues.matches.no_score import why_score_needed
from leagues.matches.services.matches import UNDER_WAY
from leagues.models import MatchSide
from scoring.engine import Refusal


def plan_matches(plan: Plan, part: Part, rows: Sequence[ResultRow], comparison: Comparison) -> None:
    matcher = _Matcher(plan, part, comparison, next((r.night for r in rows if r.night), plan.today))
    for row in rows:
        try_row(plan, row, matcher.add)
    matcher.remove_emptied()
    if matcher.bracket and not plan.report.blocking and matcher.bracket.displaces_a_result():
        raise Refusal(
            f"The file changes who went on in {part.stage}, where later matches have begun. "
            "Correct that result on its match's page, which offers to reset them."
        )


class _Matcher:
    def __init__(self, plan: Plan, part: Part, comparison: Comparison, first_night: date) -> None:
        self.plan, self.part, self.stage, self.comparison = plan, part, part.stage, comparison
        self.judge = Judge(plan, part.stage)
        is_bracket = part.stage.handler.is_bracket
        self.bracket = PlannedBracket(plan, part, first_night) if is_bracket else None
        # The match that the next game of a meeting may belong to.
        self.latest: dict[object, PlannedMatch] = {}
        self.waiting: defaultdict[Opponents, list[PlannedMatch]] = defaultdict(list)
        vacated = self._take_out_results()
        under_way = (m for m in part.stored if m.status in UNDER_WAY and m.id not in vacated)
        self._await([*vacated.values(), *(PlannedMatch.of(self.stage, m) for m in under_way)])

    def add(self, row: ResultRow) -> tuple[Effect, str]:
        record = row.record
        if record.what is What.BYE and (self.part.is_scheduled or self.stage.handler.has_schedule):
            return Effect.ALREADY, "The schedule has its own byes."
        if row.doubt and not self.plan.choices.accepts(record.row):
            raise OddScore(row.doubt)
        match = self.latest.get(_meeting(row))
        if match is None or not _continues(match, row):
            match = self._waiting_match(row)
            if match is None and self.part.is_scheduled and self._is_on_record(row):
                return Effect.ALREADY, "It is on record for another night."
            if not (row.was or row.again):
                self.plan.check_not_called_off(row.night)
            self._check_no_other_result(row, match)
            match = self._begin(row, match)
        row.night = row.night or match.night
        if not (match.kept or match.vacated):
            # A match that took several nights is dated on the last.
            match.night = max(match.night, row.night)
        remark = self._add_result(match, row)
        if row.again:
            return Effect.ALREADY, ""
        if row.was:
            return Effect.CHANGED, f"A correction: it was {row.was}. {remark}".strip()
        if not match.is_new:
            where = (match.stored and match.stored.round_name) or f"Match {match.number}"
            return Effect.FILLS, f"{where}. {remark}".strip()
        off_schedule = "Not on the schedule." * self.part.is_scheduled
        return Effect.ADDED, f"{off_schedule} {remark}".strip()

    def remove_emptied(self) -> None:
        """A match that an import made goes with its result, unless a draw has a place for it."""
        kept: list[PlannedMatch] = []
        for match in self.part.matches:
            stored = match.stored
            made = stored and stored.id in self.plan.history.matches
            drawn = stored and stored.round and self.stage.handler.has_draw
            gone = made and not drawn and not match.record and not match.has_games
            (self.part.removed_matches if gone else kept).append(match)
        self.part.matches = kept

    def _take_out_results(self) -> dict[int, PlannedMatch]:
        vacated: dict[int, PlannedMatch] = {}
        for result in self.comparison.taken_out:
            if result.part is self.part and (stored := result.match):
                match = vacated.get(stored.id) or PlannedMatch.of(self.stage, stored)
                vacated[stored.id], match.vacated = match, (*match.vacated, result.night)
                if result.game:
                    match.take_out(result.game)
                else:
                    match.states = [
                        PRESENT if s else MatchSide.State.BYE.value for s in match.sides
                    ]
        for pk, match in vacated.items():
            # An import may have made it as long as its rows needed.
            stretched = len(match.set_aside) > 1 and pk in self.plan.history.matches
            no_score = any(not game.scored for game in match.set_aside)
            if (stretched or no_score) and not match.kept and not self.bracket:
                match.set_length(self.stage.games, Decide(self.stage.decided_by))
        self.part.matches += vacated.values()
        return vacated

    def _await(self, matches: Iterable[PlannedMatch]) -> None:
        for match in sorted(matches, key=lambda match: match.number or 0):
            self.waiting[self._opponents(match.sides)].append(match)

    def _opponents(self, sides: list[SideKey]) -> Opponents:
        return frozenset(map(self.bracket.holder, sides) if self.bracket else sides)

    def _waiting_match(self, row: ResultRow) -> PlannedMatch | None:
        def distance(match: PlannedMatch) -> tuple[bool, ...]:
            in_round = bool(match.stored and str(match.stored.round) == row.record.round)
            other_night = row.night not in {None, match.night}
            begun_then = other_night and match.has_games
            return row.night not in match.vacated, begun_then, not in_round, other_night

        def on_a_pad(match: PlannedMatch) -> bool:
            return bool(match.stored and is_on_a_pad(match.stored))

        opponents = self._opponents(row.sides)
        if self.bracket and not self.waiting.get(opponents):
            begun = [m for own in self.waiting.values() for m in own if m.has_games or on_a_pad(m)]
            self.waiting.clear()
            self._await([*begun, *self.bracket.next_wave()])
        waiting = self.waiting.get(opponents, [])
        if not self.stage.handler.has_draw:
            # Here a match waits only for its own night's games, and never for a game under way.
            waiting = [m for m in waiting if m.night == row.night and not on_a_pad(m)] + [
                m for m in waiting if row.night in m.vacated
            ]
        match = min(waiting, key=distance, default=None)
        if match and on_a_pad(match):
            raise BadRow("Its match is being scored on a pad.")
        if match is None and self.bracket:
            raise BadRow(
                "The bracket has no match waiting for these sides. Draw it first, and list the "
                "results in the order in which they were played."
            )
        return match

    def _is_on_record(self, row: ResultRow) -> bool:
        return not (row.was or row.again) and self.comparison.claim(row, None)

    def _check_no_other_result(self, row: ResultRow, match: PlannedMatch | None) -> None:
        settled = row.was or row.again or self.plan.choices.accepts(row.record.row)
        if not self.part.is_scheduled or row.night is None or settled:
            return
        if not (match and match.night == row.night) and self.comparison.has_another(row):
            raise OddScore(
                "These sides already have a different result that night. Correct it on its "
                "match's page, or accept this as one more game."
            )

    def _begin(self, row: ResultRow, match: PlannedMatch | None) -> PlannedMatch:
        record = row.record
        if match is None:
            sides = [*row.sides, ()] if record.what is What.BYE else row.sides
            match = PlannedMatch.new(self.stage, sides, row.night or self._today())
        else:
            self.waiting[self._opponents(row.sides)].remove(match)
            # In a bracket, the row may name someone who has been replaced since.
            written = {self._opponents([side]): side for side in row.sides}
            match.sides = [written[self._opponents([side])] for side in match.sides]
            if row.night and not match.kept and row.night not in match.vacated:
                match.night = row.night
        if match.is_new or (match.vacated and not match.kept):
            extras = record.extras
            match.set_length(extras.games or match.length, extras.decided_by or match.decided_by)
        if not match.vacated:
            self.part.matches.append(match)
        match.record, self.latest[_meeting(row)] = record, match
        return match

    def _add_result(self, match: PlannedMatch, row: ResultRow) -> str:
        record = row.record
        if match.has_games and (row.is_whole_match or record.what is What.FORFEIT):
            raise BadRow("That match already has a game, so the row cannot be all of its result.")
        if record.what is What.FORFEIT:
            absences = dict(zip(row.sides, row.cells, strict=True))
            match.states = [str(absences[side] or PRESENT) for side in match.sides]
        oddity = ""
        for winner in _winners(row):
            if len(match.results) >= MOST_GAMES * self.stage.tables_per_match:
                raise BadRow(f"A match has at most {MOST_GAMES} games. Check the “match” column.")
            if not row.has_points and (why := why_score_needed(self.stage)):
                raise BadRow(why)
            was_over, game = match.is_over, self.judge(row, match, winner)
            match.add(game)
            if was_over and not match.kept:
                match.stretch()
            oddity = game.sheet.oddity
        if row.is_whole_match and not match.is_over:
            _end(match)
        return oddity and f"Accepted: {oddity}"

    def _today(self) -> date:
        self.plan.report.undated = True
        self.plan.report.note(f"Results without a date are dated {self.plan.today}.")
        return self.plan.today


def _meeting(row: ResultRow) -> object:
    return frozenset(row.sides), row.record.match or row.record.night


def _continues(match: PlannedMatch, row: ResultRow) -> bool:
    """Whether a later row of the same meeting is this match's next game."""
    mine, theirs = match.record, row.record
    if not mine or match.has_absence or row.is_whole_match:
        return False
    if theirs.what not in {What.GAME, What.RESULT} or mine.round != theirs.round:
        return False
    # Rows that the file itself calls one match stay together, however many they are.
    own = match.is_new or (match.vacated and not match.stage.handler.has_draw)
    return bool(own and mine.match and mine.night == theirs.night) or not match.is_over


def _winners(row: ResultRow) -> Sequence[int | None]:
    """For each of the row's games, the side that it names as the winner."""
    record = row.record
    if record.what not in {What.GAME, What.RESULT}:
        return []
    won = [side.games_won for side in record.sides if side.games_won is not None]
    if record.what is What.GAME or not any(won):
        return [record.winner]
    if max(won) > MOST_GAMES * row.part.stage.tables_per_match:
        raise BadRow(f"A match has at most {MOST_GAMES} games. Check the games won.")
    return winners_in_order(won)


def _end(match: PlannedMatch) -> None:
    match.stretch()
    if not match.is_over:
        raise BadRow("That does not decide the match here. Check the winner, or the games won.")


def plan_fixtures(plan: Plan, part: Part, rows: Sequence[ResultRow]) -> None:
    """Rows with no score. Call it after the file's results have their matches."""
    if rows:
        fixtures = _Fixtures(plan, part, rows)
        for row in rows:
            try_row(plan, row, fixtures.add)


class _Fixtures:
    def __init__(self, plan: Plan, part: Part, rows: Sequence[ResultRow]) -> None:
        self.plan, self.part = plan, part
        changed = {m.stored.id for m in (*part.matches, *part.removed_matches) if m.stored}
        untouched = [PlannedMatch.of(part.stage, m) for m in part.stored if m.id not in changed]
        # The matches that no row has named yet. One that the file finishes has had its row.
        self.unnamed: defaultdict[Opponents, list[PlannedMatch]] = defaultdict(list)
        for match in (*untouched, *(m for m in part.matches if not (m.record and m.is_over))):
            self.unnamed[frozenset(match.sides)].append(match)
        self.met = set(self.unnamed)
        for row in rows:
            row.night = row.record.night or self._night_of_round(row)
        self.on_their_nights = {row for row in rows if self._name(row, row.night)}

    def add(self, row: ResultRow) -> tuple[Effect, str]:
        plan, stage = self.plan, self.part.stage
        if row in self.on_their_nights:
            return Effect.ALREADY, ""
        if stage.handler.is_bracket:
            return Effect.ALREADY, "The bracket has its own matches."
        assert row.night
        if match := self._name(row, None):
            can_move = not match.has_result and not match.vacated and bool(row.record.night)
            can_move &= row.night not in plan.called_off
            plan.report.has_conflicts |= can_move
            if not (can_move and plan.choices.prefer_file):
                return Effect.ALREADY, f"Its match is on {match.night}, and stays there."
            effect, remark = Effect.MOVED, f"It was on {match.night}."
        elif row.imported_before and frozenset(row.sides) in self.met:
            return Effect.ALREADY, IMPORTED_BEFORE
        else:
            plan.check_not_called_off(row.night)
            match = PlannedMatch.new(stage, row.sides, row.night)
            effect, remark = Effect.SCHEDULED, ""
        match.night, match.record = row.night, row.record
        self.part.matches.append(match)
        return effect, remark

    def _name(self, row: ResultRow, night: date | None) -> PlannedMatch | None:
        """The match that the row names: on this night, or with None on any."""
        own = self.unnamed[frozenset(row.sides)]
        if night:
            found = [match for match in own if match.night == night]
        else:
            # Where every meeting is drawn, one that has been played is not owed again.
            found = [match for match in own if not match.has_result]
            found += own if plan_of(self.part.stage) else []
        if found:
            own.remove(found[0])
        return found[0] if found else None

    def _night_of_round(self, row: ResultRow) -> date:
        plan, number = self.plan, min(whole_number(row.record.round) or 1, 999)
        drawn = (match.scheduled_for for match in self.part.stored if match.round == number)
        if night := next(drawn, None):
            return night
        first, plan.report.undated = plan.choices.night or plan.today, True
        plan.report.note(f"Round 1 is dated {first}, and the rest follow weekly.")
        return first + timedelta(weeks=number - 1)
