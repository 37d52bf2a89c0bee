"""Rows that are not matches: night totals, adjustments, withdrawals and decided ties."""

from collections import Counter
from datetime import date, timedelta

from leagues.files.reading.records import BadRow, What
from leagues.files.reading.values import whole_number
from leagues.files.services.job import Job
from leagues.files.services.judging import OddScore, ResultRow, try_row
from leagues.files.services.report import Effect
from leagues.files.services.writing import nights_on
from leagues.models import Adjustment, MatchSide, NightTotal, Stage
from leagues.ranking.settings import Measure


def import_non_match_rows(job: Job, stage: Stage, rows: list[ResultRow]) -> None:
    if not rows:
        return
    importer = _Importer(job, stage, rows)
    for row in rows:
        try_row(job, row, importer.add)
    if job.saving:
        importer.write()


class _Importer:
    def __init__(self, job: Job, stage: Stage, rows: list[ResultRow]) -> None:
        self.job, self.stage = job, stage
        self.places = {p.entry_id: p for p in stage.places.select_related("entry")}
        totals = stage.night_totals.select_related("night")
        self.totals = {(total.entry_id, total.night.date): total for total in totals}
        self.new_totals: dict[tuple[int, date], int] = {}
        self.given: set[tuple[int, date]] = set()
        sides = MatchSide.objects.filter(match__stage=stage, match__games__counted=True)
        self.played = set(sides.values_list("entries", "match__night__date"))
        self.adjusted = Counter(stage.adjustments.values_list("entry", "points", "reason"))
        self.new_adjustments: list[Adjustment] = []
        self.nights = [night.date for night in stage.competition.nights.filter(called_off=False)]
        undated = [_round(row) for row in rows if row.record.night is None]
        counted_back = job.today - timedelta(weeks=max(undated, default=1) - 1)
        self.first_week = job.choices.night or (self.nights[0] if self.nights else counted_back)

    def add(self, row: ResultRow) -> tuple[Effect, str]:
        if any(entry not in self.places for entry in row.entries):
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

    def write(self) -> None:
        nights = nights_on(self.stage.competition, (day for _, day in self.new_totals))
        NightTotal.objects.bulk_create(
            NightTotal(stage=self.stage, entry_id=entry, night=nights[day], points=points)
            for (entry, day), points in self.new_totals.items()
        )
        Adjustment.objects.bulk_create(self.new_adjustments)
        if self.new_totals and not self.stage.handler.has_draw:
            self.job.journal.set(self.stage, status=Stage.Status.RUNNING.value)

    def _total(self, row: ResultRow, entry: int) -> tuple[Effect, str]:
        row.night = row.record.night or self._week(_round(row))
        where, points = (entry, row.night), row.record.sides[0].score or 0
        if where in self.given:
            raise BadRow("An earlier row has a total for the same name and night.")
        self.given.add(where)
        if self.stage.ranking_settings.measure in {Measure.WINS, Measure.LEAGUE_POINTS}:
            self.job.report.note(f"{self.stage} is ranked by wins, which totals do not add to.")
        if old := self.totals.get(where):
            was = old.points
            changed = self.job.journal.set(old, points=points)
            return (Effect.CHANGED, f"It was {was}.") if changed else (Effect.ALREADY, "")
        exported = "record" in self.job.report.reading.layout.columns
        if where in self.played and not exported and not self.job.choices.accepts(row.record.row):
            raise OddScore("They have games that night, and this total would count on top of them.")
        self.new_totals[where] = points
        return Effect.ADDED, ""

    def _week(self, number: int) -> date:
        """The schedule's night of that number or, with no schedule, that many weeks on."""
        scheduled = self.stage.handler.has_draw and not self.job.choices.night
        if scheduled and number <= len(self.nights):
            return self.nights[number - 1]
        self.job.report.undated = True
        self.job.report.note(f"Week 1 is dated {self.first_week}, and the rest follow weekly.")
        return self.first_week + timedelta(weeks=number - 1)

    def _adjust(self, row: ResultRow) -> Effect:
        entry, points, note = row.entries[0], row.record.sides[0].score, row.record.note
        if not points or not note:
            raise BadRow("An adjustment needs its points, and a note that gives the reason.")
        self.adjusted[entry, points, note] -= row.repeats + 1
        if self.adjusted[entry, points, note] >= 0:
            return Effect.ALREADY
        adjustment = Adjustment(
            stage=self.stage, entry_id=entry, points=points, reason=note, round_number=_round(row)
        )
        self.new_adjustments.append(adjustment)
        return Effect.ADDED

    def _enter_or_withdraw(self, row: ResultRow) -> Effect:
        place, what = self.places[row.entries[0]], row.record.what
        is_new = str(place.entry) in self.job.report.new_entries
        if self.stage.handler.has_draw:
            if what is not What.ENTERED and not place.withdrawn:
                raise BadRow(f"Withdraw {place.entry} on the Who plays page, then import again.")
            changed = False
        elif what is What.ENTERED:
            changed = self.job.journal.set(place, first_round=_round(row))
        else:
            void = what is What.VOIDED
            changed = self.job.journal.set(place, withdrawn_from=_round(row), results_void=void)
        return Effect.ADDED if is_new else Effect.CHANGED if changed else Effect.ALREADY

    def _decide_tie(self, row: ResultRow) -> Effect:
        order = [self.places[entry].entry.number for entry in row.entries]
        if order in self.stage.tie_decisions:
            return Effect.ALREADY
        self.job.journal.set(self.stage, tie_decisions=[*self.stage.tie_decisions, order])
        return Effect.ADDED


def _round(row: ResultRow) -> int:
    return min(max(whole_number(row.record.round) or 1, 1), 9_999)
