"""Rows with no score. Each is a match to be played, unless the competition has it already."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from leagues.competitions.services.schedule import plan_of
from leagues.files.reading.values import whole_number
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import Opponents, PlannedMatch
from leagues.files.services.report import Effect
from leagues.files.services.result_rows import ResultRow, try_row


def plan_fixtures(plan: Plan, part: Part, rows: Sequence[ResultRow]) -> None:
    """Call it after the file's results have their matches."""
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
            plan.report.has_conflicts |= can_move
            if not (can_move and plan.choices.prefer_file):
                return Effect.ALREADY, f"Its match is on {match.night}, and stays there."
            effect, remark = Effect.MOVED, f"It was on {match.night}."
        elif row.imported_before and frozenset(row.sides) in self.met:
            return Effect.ALREADY, "An earlier import brought it."
        else:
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
