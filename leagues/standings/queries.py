"""Loads a stage's results for `ranking`, and keeps a snapshot of the standings that they give."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby
from operator import itemgetter

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from pydantic import TypeAdapter, ValidationError

from leagues.core.names import division_sort_key
from leagues.core.tonight import tonights_date
from leagues.formats.deciding import fold, game_result
from leagues.matches.settled import has_rounds_in_a_table, rounds_gone_by
from leagues.models import Competition, MatchSide, Round, Stage, StandingsSnapshot
from leagues.models.stages import formats_with
from leagues.ranking import results
from leagues.ranking.nights import NightTable, by_night
from leagues.ranking.race.outlook import Outlook
from leagues.ranking.results import GameScore, Results
from leagues.ranking.settings import Measure
from leagues.ranking.standings import StandingsRow, standings
from leagues.ranking.tie_wording import explain_tie
from leagues.standings import stage_rows
from scoring.engine import Reason

State = MatchSide.State
# A game's totals, winners and times set, for each side of its sheet.
_Game = tuple[list[int], list[int], list[int]]


@dataclass(frozen=True, slots=True)
class StageRecord:
    results: Results
    names: dict[int, str]
    numbers: dict[int, int]
    # Each withdrawn entry whose place was taken over, and the name of who took it.
    replacements: dict[int, str]
    # The last night on which it is right, if a round will count once that night is over.
    holds_until: date | None
    # It has a schedule, every round of which counts, and no result is missing or disputed.
    played_out: bool


def load_record(stage: Stage) -> StageRecord:
    places = stage_rows.places(stage.pk)
    played, holds_until, played_out = _rounds_and_matches(stage)
    nights = {turn.number: turn.night for turn in played.rounds}
    names = {place.entry_id: place.former_name or place.name for place in places}
    by_number = {place.number: place.entry_id for place in places}
    adjustments = stage_rows.ADJUSTMENTS.tuples(stage.pk)
    totals = stage_rows.NIGHT_TOTALS.tuples(stage.pk)
    return StageRecord(
        results=Results(
            entrants=tuple(
                results.Entrant(
                    id=place.entry_id,
                    division=place.pool,
                    first_round=place.first_round,
                    last_round=None if place.withdrawn_from is None else place.withdrawn_from - 1,
                    voided=place.results_void,
                )
                for place in places
            ),
            matches=played.matches,
            rounds=played.rounds,
            adjustments=tuple(
                results.Adjustment(entry, points, reason, number, nights.get(number))
                for entry, points, reason, number in adjustments
            ),
            night_totals=tuple(results.NightTotal(*total) for total in totals),
            decisions=tuple(
                tuple(by_number[number] for number in order if number in by_number)
                for order in stage.tie_decisions
            ),
        ),
        names=names,
        numbers={place.entry_id: place.number for place in places},
        replacements={
            place.entry_id: names[place.replaced_by]
            for place in places
            if place.replaced_by in names
        },
        holds_until=holds_until,
        played_out=played_out and len(played.begun_rounds()) == len(played.rounds),
    )


@dataclass(frozen=True)
class Standings:
    measure: Measure
    # By division, and best first within it.
    rows: tuple[StandingsRow, ...]
    # The rounds that have begun.
    rounds: tuple[int, ...]
    names: dict[int, str]
    numbers: dict[int, int]
    replacements: dict[int, str]
    # As in `StageRecord`.
    holds_until: date | None
    played_out: bool
    # The race, if a task has worked it out for these very standings.
    outlook: Outlook | None = field(default=None, compare=False)

    def divisions(self) -> Iterator[tuple[str, Iterator[StandingsRow]]]:
        return groupby(self.rows, lambda row: row.division)

    def score_a_match(self, row: StandingsRow) -> float:
        """For comparing divisions, which may not play the same number of matches."""
        return row.score if self.measure.is_rate else row.score / max(row.tally.played, 1)

    def explain(self, row: StandingsRow) -> str:
        return explain_tie(row, self.measure, self.names)


SNAPSHOT = TypeAdapter(Standings)


def standings_for(stage: Stage) -> Standings:
    """The standings as they are now. It writes nothing, so a reader never waits for a lock."""
    for data, outlook in stage_rows.CURRENT_SNAPSHOT.tuples(stage.pk):
        # An earlier release may have stored another shape.
        with suppress(ValidationError):
            table = SNAPSHOT.validate_python(data | {"outlook": outlook})
            if not table.holds_until or tonights_date(stage.competition.club) <= table.holds_until:
                return table
            # The race takes every round to count, so a night that goes by does not change it.
            return replace(compute_standings(stage, load_record(stage)), outlook=table.outlook)
    return compute_standings(stage, load_record(stage))


def compute_standings(stage: Stage, record: StageRecord, part: Results | None = None) -> Standings:
    """Rank the whole record, or a part of its results such as one half of the season."""
    settings = stage.ranking_settings
    rows = standings(part or record.results, settings)
    return Standings(
        measure=settings.measure,
        rows=tuple(sorted(rows, key=lambda row: division_sort_key(row.division))),
        rounds=tuple(turn.number for turn in record.results.begun_rounds()),
        names=record.names,
        numbers=record.numbers,
        replacements=record.replacements,
        holds_until=record.holds_until,
        played_out=record.played_out,
    )


def night_table(stage: Stage, record: StageRecord, night: date) -> NightTable:
    """It has no rows if nothing has been played that night."""
    tables = by_night(results.between(record.results, night, night), stage.ranking_settings)
    return tables[0] if tables else NightTable(night, ())


def former_names(stage: Stage) -> defaultdict[date, dict[int, str]]:
    """For each night, the names that entries played under and have changed since."""
    sides = MatchSide.objects.filter(match__stage=stage, former_roster__isnull=False).order_by("pk")
    columns = ("match__night__date", "former_roster__entry", "former_roster__name")
    names: defaultdict[date, dict[int, str]] = defaultdict(dict)
    for night, entry, name in sides.values_list(*columns):
        names[night][entry] = name
    return names


def night_standings(stage: Stage, night: date) -> Standings:
    record = load_record(stage)
    rows, measure = night_table(stage, record, night).rows, stage.ranking_settings.measure
    names = record.names | former_names(stage)[night]
    return Standings(
        measure,
        rows,
        (),
        names,
        record.numbers,
        replacements={},
        holds_until=None,
        played_out=False,
    )


def table_stage(competition: Competition) -> Stage | None:
    """The latest stage under way, or else the first, that is ranked in a table, not a bracket."""
    stages = [stage for stage in competition.stages.all() if stage.handler.has_table]
    begun = [stage for stage in stages if stage.status != Stage.Status.PLANNED]
    return begun[-1] if begun else next(iter(stages), None)


def stage_with_table(competition: Competition, number: int | None) -> Stage:
    """The stage of that number, or else the one whose table is current."""
    if number is not None:
        return get_object_or_404(competition.stages, number=number)
    return table_stage(competition) or competition.stages.earliest("number")


def refresh_snapshots(competition_id: int) -> None:
    """Bring the competition's snapshots up to its version."""
    # The version comes in the same query as the stage, and so before the results. If a change
    # commits while they are being read, the snapshot is already behind and nobody will use it.
    for stage in _behind().filter(competition_id=competition_id).select_related("competition"):
        table = compute_standings(stage, load_record(stage))
        store_snapshot(stage, stage.competition.version, table)


def store_snapshot(stage: Stage, version: int, table: Standings) -> None:
    """Keep the standings of this version, unless those of a later one are there already."""
    data = SNAPSHOT.dump_python(table, mode="json", exclude={"outlook"})
    fields = {"version": version, "data": data, "outlook": None}
    if StandingsSnapshot.objects.filter(stage=stage, version__lte=version).update(**fields):
        return
    # Another worker got there first, or the stage has just been deleted. The sweep retries.
    with suppress(IntegrityError), transaction.atomic():
        StandingsSnapshot.objects.create(stage=stage, **fields)


def competitions_behind() -> list[int]:
    return sorted(set(_behind().values_list("competition_id", flat=True)))


def _rounds_and_matches(stage: Stage) -> tuple[Results, date | None, bool]:
    """And `StageRecord.holds_until`, and whether every match of a schedule has its result."""
    rows = stage_rows.rounds.tuples(stage.pk)
    handler, rounds, done = stage.handler, [], {}
    can_go_by = has_rounds_in_a_table(stage) and stage.status != Stage.Status.FINISHED
    is_complete = handler.has_schedule and bool(rows) and not rows[0][-1]
    for number, night, status, is_waiting, _ in rows:
        # The next night's draw closes a round that was never played. That must score nothing.
        abandoned = handler.draws_rounds and is_waiting
        rounds.append(results.Round(number, night, status == Round.Status.CLOSED and not abandoned))
        if can_go_by and not is_waiting:
            done[number] = night
    matches = tuple(_match_results(stage, {turn.number: turn.night for turn in rounds}))
    played = Results((), matches, tuple(rounds))
    if not (unplayed := done.keys() - played.begun_numbers()):
        return played, None, is_complete
    gone_by = set(rounds_gone_by(stage).values_list("number", flat=True))
    rounds = [replace(turn, closed=turn.closed or turn.number in gone_by) for turn in rounds]
    holds_until = min((done[number] for number in unplayed - gone_by), default=None)
    return replace(played, rounds=tuple(rounds)), holds_until, is_complete


def _match_results(stage: Stage, nights: dict[int, date | None]) -> Iterator[results.MatchResult]:
    """Only matches that have begun. A reader may be waiting, and `list_matches` is slower."""
    games: defaultdict[int, list[tuple[date, _Game]]] = defaultdict(list)
    for match, totals, won_by, sets, totals_only, why, day in stage_rows.GAMES.tuples(stage.pk):
        game = ([] if why == Reason.NO_SCORE else totals, won_by, [] if totals_only else sets)
        games[match].append((day, game))

    rows = stage_rows.BEGUN_SIDES.tuples(stage.pk)
    sit_out, has_table = stage.handler.draws_partners, stage.handler.has_table
    for (match, number, night), own in groupby(rows, itemgetter(0, 1, 2)):
        sides, winners = [], []
        for (position, state, won), entries in groupby(own, itemgetter(3, 4, 5)):
            if state != State.BYE:
                ids = tuple(row[-1] for row in entries if row[-1])
                sides.append(results.Side(ids, state == State.FORFEIT, state == State.WITHDRAWN))
            if won:
                winners.append(position)
        scores: dict[date, list[GameScore]] = {}
        for day, game in games[match] if len(sides) > 1 else ():
            scores.setdefault(min(day, night), []).append(_score(*game, sides=len(sides)))
        due = nights.get(number) if has_table else None
        if due and due > night and not scores and not any(side.forfeited for side in sides):
            night = due  # A walkover waits for its round, by when an earlier night is over.
        days = sorted(scores) or [night]
        for day in days:
            yield results.MatchResult(
                tuple(sides),
                tuple(scores.get(day, ())),
                tuple(winners) if day == days[-1] else (),
                number,
                day,
                sit_out,
                moved_from=None if due == day else due,
                resumed=day != days[0],
            )


def _score(totals: list[int], winners: list[int], sets: list[int], *, sides: int) -> GameScore:
    if len(totals) == sides:
        return GameScore(tuple(totals), tuple(winners), tuple(sets))
    result = game_result(totals, winners, sides)
    points = result.points if totals else ()
    return GameScore(points, result.winners, fold(sets, sides) if sets else ())


def _behind() -> QuerySet[Stage]:
    tables = Stage.objects.filter(
        format__in=formats_with("has_table"), competition__club__hidden_at=None
    )
    return tables.exclude(snapshot__version=F("competition__version"))
