"""Turns draws into rounds and matches, replaces them, and opens and closes them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from django.db.models import F, Max, Q, QuerySet

from leagues.core.log import log
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import competition_write, save_fields
from leagues.formats.draw import Draw, Seating
from leagues.matches.queries import list_matches
from leagues.matches.settled import rounds_gone_by, started_matches
from leagues.models import Competition, Match, MatchGame, MatchSide, Night, Round, Stage, Table
from pitchleague.plumbing.inserts import insert
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.models import Game


def night_on(competition: Competition, day: date) -> Night:
    """The night to put something on, which must not have been called off."""
    night = competition.nights.get_or_create(date=day)[0]
    if night.called_off:
        raise Refusal(
            f"{day_name(day)} was called off. "
            "Choose another date, or put that night back on under Matches."
        )
    return night


def nights_on(competition: Competition, days: Iterable[date]) -> dict[date, Night]:
    """All the competition's nights by date, after creating any of `days` that it lacks."""
    nights = {night.date: night for night in competition.nights.all()}
    new = (Night(competition=competition, date=day) for day in sorted(set(days) - nights.keys()))
    return nights | {night.date: night for night in Night.objects.bulk_create(new)}


def tables_up_to(competition: Competition, count: int) -> dict[int, Table]:
    return tables_including(competition, set(range(1, count + 1)))


def tables_including(competition: Competition, numbers: set[int]) -> dict[int, Table]:
    """All the competition's tables by number, after creating any of `numbers` that it lacks."""
    missing = sorted(numbers - set(competition.tables.values_list("number", flat=True)))
    Table.objects.bulk_create(Table(competition=competition, number=number) for number in missing)
    return {table.number: table for table in competition.tables.all()}


def first_unplayed_round(stage: Stage) -> int:
    """The number after the last round that is open, closed or gone by, or has a hand or forfeit.

    A forfeit given ahead, or a match brought forward, does not count until its round's night.
    """
    has_come = Q(round__night__date__lte=tonights_date(stage.competition.club))
    started = started_matches(stage).filter(has_come | Q(night=F("round__night")))
    forfeited = stage.matches.filter(has_come, sides__state=MatchSide.State.FORFEIT)
    begun = stage.rounds.filter(
        ~Q(status=Round.Status.SCHEDULED)
        | Q(pk__in=started.values("round"))
        | Q(pk__in=forfeited.values("round"))
        | Q(pk__in=rounds_gone_by(stage))
    )
    return int(begun.aggregate(last=Max("number"))["last"] or 0) + 1


def publish_rounds(stage: Stage, draws: Sequence[tuple[Draw, date]]) -> list[Round]:
    """Add rounds after the stage's last, the draws' entrants being entry ids.

    Call it inside `competition_write`. The number of queries does not grow with the matches.
    """
    competition, stride = stage.competition, stage.tables_per_match
    nights = {day: night_on(competition, day) for day in {day for _, day in draws}}
    most = max(len(draw.tables) for draw, _ in draws) * stride
    tables = {} if stage.handler.queues_for_tables else tables_up_to(competition, most)
    last = stage.rounds.aggregate(last=Max("number"))["last"] or 0
    rounds = Round.objects.bulk_create(
        Round(stage=stage, number=number, night=nights[day])
        for number, (_, day) in enumerate(draws, start=last + 1)
    )
    planned: list[tuple[Match, Seating]] = []
    for round_, (draw, _) in zip(rounds, draws, strict=True):
        where = {"round": round_, "night": round_.night}
        for index, seating in enumerate(draw.tables):
            planned.append((Match(table=tables.get(index * stride + 1), **where), seating))
        planned += [(Match(**where), ((entrant,), ())) for entrant in draw.out]
    add_matches(stage, planned)
    return rounds


def add_matches(stage: Stage, planned: Sequence[tuple[Match, Seating]]) -> None:
    """Number and save matches, each with its sides of entry ids. An empty side is a bye."""
    last = stage.matches.aggregate(last=Max("number"))["last"] or 0
    for number, (match, seating) in enumerate(planned, start=last + 1):
        match.stage, match.number = stage, number
        match.status = Match.Status.READY if all(seating) else Match.Status.FINISHED
    Match.objects.bulk_create(match for match, _ in planned)
    present, bye = MatchSide.State.PRESENT.value, MatchSide.State.BYE.value
    sides = insert(
        MatchSide(),
        ("match", "position", "state", "won"),
        (
            (match.pk, position, present if entrants else bye, bool(entrants) and not all(seating))
            for match, seating in planned
            for position, entrants in enumerate(seating)
        ),
    )
    seated = (entrants for _, seating in planned for entrants in seating)
    insert(
        MatchSide.entries.through(),
        ("matchside", "entry"),
        ((side, entry) for side, entries in zip(sides, seated, strict=True) for entry in entries),
    )
    if stage.status == Stage.Status.PLANNED:
        save_fields(stage, status=Stage.Status.RUNNING)


def replace_rounds(stage: Stage, number: int, draws: Sequence[tuple[Draw, date]]) -> list[Round]:
    """Put these draws, if any, in place of round `number` and those after it."""
    with games_set_aside(stage, stage.matches.filter(round__number__gte=number)):
        stage.rounds.filter(number__gte=number).delete()
        return publish_rounds(stage, draws) if draws else []


def discard_empty_nights(competition: Competition) -> None:
    """One that was called off, finished or announced is kept, as is one that someone will miss."""
    unannounced = competition.nights.filter(starts_at=None, place="", notice="")
    unannounced = unannounced.filter(absences=None, asks=None)
    unannounced.filter(called_off=False, finished=False, opened=False).filter(
        rounds=None, matches=None, totals=None, check_ins=None, substitutions=None
    ).delete()


def open_round(round_: Round, *, by: Actor) -> None:
    """Let the tables' cards score it: tonight, and on the night that it is dated."""
    competition = round_.stage.competition
    with competition_write(competition, reload=round_):
        if round_.status != Round.Status.OPEN:
            log(competition, by, f"Opened {round_}.")
        save_fields(round_, status=Round.Status.OPEN, opened_on=tonights_date(competition.club))
        competition.nights.filter(pk=round_.night_id, finished=True).update(finished=False)


def close_round(round_: Round, *, by: Actor) -> None:
    """From now on only an organiser can change its results."""
    competition = round_.stage.competition
    with competition_write(competition, reload=round_):
        if round_.status != Round.Status.CLOSED:
            log(competition, by, f"Closed {round_}.")
            save_fields(round_, status=Round.Status.CLOSED)


@contextmanager
def games_set_aside(stage: Stage, removed: QuerySet[Match]) -> Iterator[None]:
    """For a block that deletes these matches, and may draw others. Use in `competition_write`.

    A game is made only when someone opens it, so even a blank one may have hands waiting on a
    phone with no signal. Set aside, it takes them as late hands for the organiser.

    Where the same sides meet again, the new match takes over the old one's link and games, and any
    time and place of its own.
    """
    links = MatchGame.objects.filter(competition=stage.competition_id, match__in=removed)
    games = list(links.values_list("game", "match", "match__key"))
    elsewhere = removed.exclude(own_starts_at=None, own_place="")
    hosted = list(elsewhere.values_list("pk", "own_starts_at", "own_place"))
    if not (games or hosted):
        yield
        return
    links.update(detached=True, counted=False)
    meetings, newest = _meetings(removed), stage.matches.latest("pk").pk
    yield
    drawn = _meetings(stage.matches.filter(pk__gt=newest).exclude(sides__state=MatchSide.State.BYE))
    successors = {
        old: new
        for entries, matches in meetings.items()
        for old, new in zip(matches, drawn.get(entries, ()), strict=False)
    }
    for match, starts_at, place in hosted:
        if successor := successors.get(match):
            stage.matches.filter(pk=successor).update(own_starts_at=starts_at, own_place=place)
    for game, match, key in games:
        # A phone that came in by the match's link is known by that key.
        if successor := successors.get(match):
            stage.matches.filter(pk=successor).update(key=key)
            MatchGame.objects.filter(game=game).update(match=successor)
        else:
            Game.objects.filter(pk=game, scorers__key=key).update(key=key)


def _meetings(matches: QuerySet[Match]) -> dict[frozenset[int], list[int]]:
    """The ids of the matches, in order, of each set of entries that meet."""
    meetings = defaultdict(list)
    for match in sorted(list_matches(matches, with_games=False), key=lambda match: match.number):
        if match.entries:
            meetings[frozenset(match.entry_ids)].append(match.id)
    return meetings
