"""Writes planned matches, with a number of queries that hardly grows with the new ones."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Max

from leagues.files.services.job import Job
from leagues.files.services.numbering import rounds_for
from leagues.files.services.planned import ImportedMatch
from leagues.matches.services.matches import discard_empty_games, settle
from leagues.models import (
    Competition,
    Match,
    MatchGame,
    MatchSide,
    Night,
    Round,
    Seat,
    Stage,
    Table,
)
from pitchleague.plumbing.inserts import insert
from scoring.copies import save_copies
from scoring.keys import new_key

BATCH = 2_000
Status = Match.Status


class _Place(NamedTuple):
    number: int
    round: Round | None
    night: Night
    table: Table | None


def nights_on(competition: Competition, days: Iterable[date]) -> dict[date, Night]:
    nights = {night.date: night for night in competition.nights.all()}
    missing = sorted(set(days) - nights.keys())
    made = Night.objects.bulk_create(Night(competition=competition, date=day) for day in missing)
    return nights | {night.date: night for night in made}


def write_matches(job: Job, stage: Stage, planned: Sequence[ImportedMatch]) -> None:
    if not planned:
        return
    nights = nights_on(stage.competition, (plan.night for plan in planned))
    new = [plan for plan in planned if plan.fixture is None]
    rounds = rounds_for(job, stage, new, nights)
    tables = _tables(stage.competition, {plan.record.table for plan in new if plan.record.table})
    last = stage.matches.aggregate(last=Max("number"))["last"] or 0
    for start in range(0, len(new), BATCH):
        job.progress("Saving", start, len(new))
        plans = new[start : start + BATCH]
        places = [
            _Place(
                last + 1 + index,
                rounds[index],
                nights[plan.night],
                tables.get(plan.record.table or 0),
            )
            for index, plan in enumerate(plans, start)
        ]
        ids = _add_matches(stage, plans, places)
        _add_sides(plans, ids)
        _add_games(plans, ids, [place.table.pk if place.table else None for place in places])
        job.journal.add(Match, ids)
    filled = {plan.fixture.id: plan for plan in planned if plan.fixture}
    stored = stage.matches.select_related("round").in_bulk(list(filled))
    _fill(job, [(plan, stored[pk]) for pk, plan in filled.items()], nights)
    if stage.status == Stage.Status.PLANNED:
        job.journal.set(stage, status=Stage.Status.RUNNING.value)


def close_finished_rounds(job: Job, stage: Stage) -> None:
    """So that the next round to play is the first that the file did not fill."""
    filled = stage.rounds.filter(status=Round.Status.SCHEDULED, matches__games__counted=True)
    unfinished = stage.matches.exclude(status=Status.FINISHED).exclude(round=None).values("round")
    for round_ in filled.exclude(pk__in=unfinished).distinct():
        job.journal.set(round_, status=Round.Status.CLOSED.value)


def _tables(competition: Competition, numbers: set[int]) -> dict[int, Table]:
    missing = sorted(numbers - set(competition.tables.values_list("number", flat=True)))
    Table.objects.bulk_create(Table(competition=competition, number=number) for number in missing)
    return {table.number: table for table in competition.tables.all()}


def _add_matches(
    stage: Stage, plans: Sequence[ImportedMatch], places: Sequence[_Place]
) -> list[int]:
    fields = ("number", "round", "night", "table", "key", "own_games", "own_decided_by")
    over = (Status.FINISHED.value, Match.Confirmation.CONFIRMED.value)
    return insert(
        Match(stage=stage),
        (*fields, "status", "confirmation"),
        (
            (
                *(number, round_ and round_.pk, night.pk, table and table.pk, new_key()),
                None if plan.length == stage.games else plan.length,
                "" if plan.decided_by == stage.decided_by else plan.decided_by.value,
                *(over if plan.is_over else (Status.PLAYING.value, "")),
            )
            for plan, (number, round_, night, table) in zip(plans, places, strict=True)
        ),
    )


def _add_sides(plans: Sequence[ImportedMatch], matches: Sequence[int]) -> None:
    sides = insert(
        MatchSide(),
        ("match", "position", "state", "won", "games_won", "points"),
        (
            (match, n, state, n in verdict.winners, verdict.games_won[n], verdict.points[n])
            for plan, match in zip(plans, matches, strict=True)
            for verdict in [plan.verdict]
            for n, state in enumerate(plan.states)
        ),
    )
    entries = (entries for plan in plans for entries in plan.sides)
    insert(
        MatchSide.entries.through(),
        ("matchside", "entry"),
        ((side, entry) for side, ids in zip(sides, entries, strict=True) for entry in ids),
    )


def _add_games(
    plans: Sequence[ImportedMatch], matches: Sequence[int], tables: Sequence[int | None]
) -> None:
    games = [game for plan in plans for game in plan.games]
    ids = iter(save_copies([(game.sheet.draft, game.names) for game in games]))
    links = insert(
        MatchGame(counted=True),
        ("competition", "match", "game", "table", "date", "number", "board"),
        (
            (plan.stage.competition_id, match, next(ids), table, plan.night, turn + 1, board)
            for plan, match, table in zip(plans, matches, tables, strict=True)
            for index in range(len(plan.results) - len(plan.games), len(plan.results))
            for turn, board in [divmod(index, plan.stage.tables_per_match)]
        ),
    )
    insert(
        Seat(),
        ("link", "side", "position", "player", "substitute_for"),
        (
            (link, side, position, who.player.pk, who.substitute_for and who.substitute_for.pk)
            for link, game in zip(links, games, strict=True)
            for side, sitters in enumerate(game.lineup)
            for position, who in enumerate(sitters)
            if who.player
        ),
    )


def _fill(
    job: Job, batch: Sequence[tuple[ImportedMatch, Match]], nights: dict[date, Night]
) -> None:
    for round_ in dict.fromkeys(match.round for _, match in batch if match.round):
        job.journal.remember(round_, "status")
    for plan, match in batch:
        discard_empty_games(match)
        job.journal.remember(match, "round_id")
        job.journal.set(match, night_id=nights[plan.night].pk)
        if not plan.games:
            for side, state in zip(match.sides.all(), plan.states, strict=True):
                job.journal.set(side, state=state)
    matches = [match for _, match in batch]
    _add_games([plan for plan, _ in batch], [m.pk for m in matches], [m.table_id for m in matches])
    for _, match in batch:
        settle(match)
        if match.finished:
            match.confirmation = Match.Confirmation.CONFIRMED
            match.save(update_fields=["confirmation"])
    # One call advances the whole of a bracket.
    for _, match in batch[-1:] if batch and batch[0][0].stage.handler.is_bracket else batch:
        match.stage.handler.after_result(match, job.by)
