"""Rows that are not matches: night totals, adjustments, withdrawals and decided ties."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from leagues.files.reading.records import BadRow, What
from leagues.files.reading.values import whole_number
from leagues.files.services.plan import Part, Plan
from leagues.files.services.report import Effect
from leagues.files.services.result_rows import OddScore, ResultRow, try_row
from leagues.models import Adjustment, Stage


def date_totals(plan: Plan, rows: Sequence[ResultRow]) -> None:
    """A numbered week is the schedule's night of that number or else that many weeks on."""
    rows = [row for row in rows if row.record.what is What.NIGHT_TOTAL and not row.record.night]
    if not rows:
        return
    competition, chosen = plan.competition, plan.choices.night
    stored = competition.nights.filter(called_off=False) if competition and competition.pk else []
    nights = [night.date for night in stored]
    counted_back = plan.today - timedelta(weeks=max(map(_round, rows)) - 1)
    first = chosen or (nights[0] if nights else counted_back)
    for row in rows:
        if row.part.stage.handler.has_draw and not chosen and _round(row) <= len(nights):
            row.night = nights[_round(row) - 1]
        else:
            row.night, plan.report.undated = first + timedelta(weeks=_round(row) - 1), True
            plan.report.note(f"Week 1 is dated {first}, and the rest follow weekly.")


def plan_non_match_rows(plan: Plan, part: Part, rows: Sequence[ResultRow]) -> None:
    if not rows:
        return
    planner = _Planner(plan, part)
    for row in rows:
        try_row(plan, row, planner.add)
    if part.new_totals and not part.stage.handler.has_draw:
        plan.edit(part.stage, status=Stage.Status.RUNNING.value)


class _Planner:
    def __init__(self, plan: Plan, part: Part) -> None:
        self.plan, self.part, self.stage = plan, part, part.stage
        self.entrants = {entrant.id: entrant for entrant in plan.names.entrants}
        self.given: set[tuple[int, date]] = set()
        played = [(m.entry_ids, m.night) for m in part.stored if m.begun_games]
        played += [([e for s in m.sides for e in s], m.night) for m in part.matches if m.games]
        self.played = {(entry, night) for entries, night in played for entry in entries}
        adjustments = self.stage.adjustments.all() if self.stage.pk else []
        self.adjusted = Counter((each.entry_id, each.points, each.reason) for each in adjustments)
        self.ranked_by_wins = not self.stage.ranking_settings.measure.needs_scores

    def add(self, row: ResultRow) -> tuple[Effect, str]:
        if any(entry not in self.part.places for entry in row.entries):
            raise BadRow(f"It names someone who is not in {self.stage}.")
        if row.record.what is What.TIE_DECIDED:
            return self._decide_tie(row), ""
        if row.record.what is What.NIGHT_TOTAL:
            # Where players are ranked, a pair's total is each one's.
            effects = [self._total(row, entry) for entry in row.entries]
            return next((each for each in effects if each[0] is not Effect.ALREADY), effects[0])
        if len(row.entries) > 1:
            raise BadRow("It must name one player, since players are ranked.")
        if row.record.what is What.ADJUSTMENT:
            return self._adjust(row), ""
        return self._enter_or_withdraw(row), ""

    def _total(self, row: ResultRow, entry: int) -> tuple[Effect, str]:
        assert row.night
        plan, where, points = self.plan, (entry, row.night), row.record.sides[0].score or 0
        if where in self.given:
            raise BadRow("An earlier row has a total for the same name and night.")
        self.given.add(where)
        if self.ranked_by_wins:
            plan.report.note(f"{self.stage} is ranked by wins, which totals do not add to.")
        if old := self.part.totals.get(where):
            remark = f"A correction: it was {old.points}."
            return (
                (Effect.CHANGED, remark) if plan.edit(old, points=points) else (Effect.ALREADY, "")
            )
        plan.check_not_called_off(row.night)
        exported = "record" in plan.report.reading.layout.columns
        if where in self.played and not exported and not plan.choices.accepts(row.record.row):
            raise OddScore("They have games that night, and this total would count on top of them.")
        self.part.new_totals[where] = points
        return Effect.ADDED, ""

    def _adjust(self, row: ResultRow) -> Effect:
        entry, points, note = row.entries[0], row.record.sides[0].score, row.record.note
        if not points or not note:
            raise BadRow("An adjustment needs its points, and a note that gives the reason.")
        self.adjusted[entry, points, note] -= 1
        if self.adjusted[entry, points, note] >= 0:
            return Effect.ALREADY
        self.part.adjustments.append(
            Adjustment(entry_id=entry, points=points, reason=note, round_number=_round(row))
        )
        return Effect.ADDED

    def _enter_or_withdraw(self, row: ResultRow) -> Effect:
        entrant, what = self.entrants[row.entries[0]], row.record.what
        place = self.part.places[entrant.id]
        if self.stage.handler.has_draw:
            if what is not What.ENTERED and not place.withdrawn:
                raise BadRow(f"Withdraw {entrant} on the Who plays page, then import again.")
            changed = False
        elif what is What.ENTERED:
            changed = self.plan.edit(place, first_round=_round(row))
        else:
            void = what is What.VOIDED
            changed = self.plan.edit(place, withdrawn_from=_round(row), results_void=void)
        return Effect.ADDED if not place.pk else Effect.CHANGED if changed else Effect.ALREADY

    def _decide_tie(self, row: ResultRow) -> Effect:
        order = [self.entrants[entry].number for entry in row.entries]
        if order in self.stage.tie_decisions:
            return Effect.ALREADY
        self.plan.edit(self.stage, tie_decisions=[*self.stage.tie_decisions, order])
        return Effect.ADDED


def _round(row: ResultRow) -> int:
    return min(max(whole_number(row.record.round) or 1, 1), 9_999)
