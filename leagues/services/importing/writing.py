"""Writes planned matches, with a number of queries that hardly grows with the new ones."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import date

from django.db.models import Max

from leagues.models import Competition, Match, MatchGame, MatchSide, Night, Round, Seat, Stage
from leagues.problems import Problem
from leagues.services.consequences import after_result
from leagues.services.importing.job import Job
from leagues.services.importing.planned import PlannedMatch
from leagues.services.lineups import seats
from leagues.services.matches import discard_empty_games, settle
from leagues.services.rounds import tables_up_to
from scoring.bulk import save_games

BATCH = 2_000
MOST_ROUNDS = 30_000
Status = Match.Status


def nights_on(competition: Competition, days: Iterable[date]) -> dict[date, Night]:
    nights = {night.date: night for night in competition.nights.all()}
    missing = sorted(set(days) - nights.keys())
    made = Night.objects.bulk_create(Night(competition=competition, date=day) for day in missing)
    return nights | {night.date: night for night in made}


def write_matches(job: Job, stage: Stage, planned: Sequence[PlannedMatch]) -> None:
    if not planned:
        return
    nights = nights_on(stage.competition, (plan.night for plan in planned))
    new = [plan for plan in planned if plan.fixture is None]
    rounds = _rounds(job, stage, new, nights)
    most_tables = max((plan.record.table or 0 for plan in new), default=0)
    tables = tables_up_to(stage.competition, most_tables)
    last = stage.matches.aggregate(last=Max("number"))["last"] or 0
    matches = [
        Match(
            stage_id=stage.pk,
            number=number,
            round=round_,
            night=nights[plan.night],
            table=tables.get(plan.record.table or 0),
            own_games=None if plan.length == stage.games else plan.length,
            own_decided_by="" if plan.decided_by == stage.decided_by else plan.decided_by.value,
            status=Status.FINISHED if plan.is_over else Status.PLAYING,
            confirmation=Match.Confirmation.CONFIRMED if plan.is_over else "",
        )
        for number, (plan, round_) in enumerate(zip(new, rounds, strict=True), start=last + 1)
    ]
    for start in range(0, len(new), BATCH):
        job.progress("Saving", start, len(new))
        batch = list(zip(new[start : start + BATCH], matches[start : start + BATCH], strict=True))
        _add_matches(batch)
        _add_games(batch)
    job.journal.add(*matches)
    _fill(job, [(plan, plan.fixture.match) for plan in planned if plan.fixture], nights)
    if stage.status == Stage.Status.PLANNED:
        job.journal.set(stage, status=Stage.Status.RUNNING.value)


def close_finished_rounds(job: Job, stage: Stage) -> None:
    """So that the next round to play is the first that the file did not fill."""
    filled = stage.rounds.filter(status=Round.Status.SCHEDULED, matches__games__counted=True)
    unfinished = stage.matches.exclude(status=Status.FINISHED).exclude(round=None).values("round")
    for round_ in filled.exclude(pk__in=unfinished).distinct():
        job.journal.set(round_, status=Round.Status.CLOSED.value)


def _add_matches(batch: Sequence[tuple[PlannedMatch, Match]]) -> None:
    Match.objects.bulk_create(match for _, match in batch)
    sides = [
        MatchSide(
            match_id=match.pk,
            position=position,
            state=state,
            won=position in verdict.winners,
            games_won=verdict.games_won[position],
            points=verdict.points[position],
        )
        for plan, match in batch
        for verdict in [plan.verdict]
        for position, state in enumerate(plan.states)
    ]
    MatchSide.objects.bulk_create(sides)
    entries = (entries for plan, _ in batch for entries in plan.sides)
    through = MatchSide.entries.through
    through.objects.bulk_create(
        through(matchside_id=side.pk, entry_id=entry)
        for side, ids in zip(sides, entries, strict=True)
        for entry in ids
    )


def _add_games(batch: Sequence[tuple[PlannedMatch, Match]]) -> None:
    games = [game for plan, _ in batch for game in plan.games]
    save_games([game.draft for game in games])
    links = [
        MatchGame(
            match_id=match.pk,
            game_id=game.draft.game.pk,
            board=index % plan.stage.tables_per_match,
            number=index // plan.stage.tables_per_match + 1,
            table_id=match.table_id,
            date=plan.night,
            counted=True,
        )
        for plan, match in batch
        for index, game in enumerate(plan.games, start=len(plan.results) - len(plan.games))
    ]
    MatchGame.objects.bulk_create(links)
    Seat.objects.bulk_create(
        seat for link, game in zip(links, games, strict=True) for seat in seats(link, game.lineup)
    )


def _fill(job: Job, batch: Sequence[tuple[PlannedMatch, Match]], nights: dict[date, Night]) -> None:
    for plan, match in batch:
        discard_empty_games(match)
        job.journal.set(match, night_id=nights[plan.night].pk)
        if not plan.games:
            for side, state in zip(match.sides.all(), plan.states, strict=True):
                job.journal.set(side, state=state)
    _add_games(batch)
    for _, match in batch:
        settle(match)
        if match.finished:
            match.confirmation = Match.Confirmation.CONFIRMED
            match.save(update_fields=["confirmation"])
    # One call advances the whole of a bracket.
    for _, match in batch[-1:] if batch and batch[0][0].stage.is_bracket else batch:
        after_result(match, job.by)


def _rounds(
    job: Job, stage: Stage, plans: Sequence[PlannedMatch], nights: dict[date, Night]
) -> list[Round | None]:
    """Each new match's round. Rounds are added only where that disturbs no schedule."""
    restarts = _numbers_restart(plans)
    labels = [(plan.record.round, plan.night if restarts else None) for plan in plans]
    days: defaultdict[tuple[str, date | None], Counter[date]] = defaultdict(Counter)
    for label, plan in zip(labels, plans, strict=True):
        if plan.record.round:
            days[label][plan.night] += 1
    existing = list(stage.rounds.select_related("night"))
    rounds: dict[Hashable, Round] = {
        (r.title or str(r.number), r.night.date if restarts else None): r for r in existing
    }
    if any(round_.status != Round.Status.CLOSED for round_ in existing):
        return list(map(rounds.get, labels))
    taken = {round_.number for round_ in existing}
    own = {} if restarts else {label: int(label[0]) for label in days if _is_number(label[0])}
    own = {label: number for label, number in own.items() if number not in taken}
    last, made = max([0, *taken, *own.values()]), []
    for label, counted in days.items():
        if label not in rounds:
            number = own.get(label) or (last := last + 1)
            rounds[label] = Round(
                stage=stage,
                number=number,
                title="" if _is_number(label[0]) else label[0],
                night=nights[counted.most_common(1)[0][0]],
                status=Round.Status.CLOSED,
            )
            made.append(rounds[label])
    if last > MOST_ROUNDS:
        raise Problem(f"A competition holds {MOST_ROUNDS:,} rounds. Leave out the “round” column.")
    job.journal.add(*Round.objects.bulk_create(made))
    return list(map(rounds.get, labels))


def _is_number(label: str) -> bool:
    return label.isascii() and label.isdigit() and len(label) < 5


def _numbers_restart(plans: Sequence[PlannedMatch]) -> bool:
    """Whether each night has a round 1 of its own: someone plays one round on two nights."""
    nights: dict[tuple[str, int], date] = {}
    return any(
        nights.setdefault((plan.record.round, entry), plan.night) != plan.night
        for plan in plans
        if plan.record.round
        for side in plan.sides
        for entry in side
    )
