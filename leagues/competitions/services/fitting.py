"""Fits a league's schedule to imported matches: `plan_fit` only reads, and `save_fit` writes."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import count

from django.db.models import F

from leagues.competitions.changes import describe_fit, reporting_changes
from leagues.competitions.queries import pools_among
from leagues.competitions.services.schedule import (
    Plan,
    calendar_of,
    check_size,
    plan_of,
    reschedule,
)
from leagues.competitions.services.season_rows import StoredSeason
from leagues.core.tonight import tonights_date
from leagues.formats.fitting import Fitted, fit
from leagues.formats.packing import Fixture, pair_of
from leagues.formats.scheduler import Calendar, Season, SeasonRound, rest_of_season
from leagues.matches.services import rounds
from leagues.models import Adjustment, Match, MatchGame, Round, Stage, StageEntry
from pitchleague.plumbing.inserts import update
from scoring.actors import Actor
from scoring.engine import Refusal

MOST_ROUNDS = 10_000


@dataclass(frozen=True)
class Fit:
    fitted: Fitted
    # With none, the season is only the matches that it has, and no more are drawn.
    plan: Plan | None
    words: str


def plan_fit(
    stage: Stage,
    places: Sequence[StageEntry],
    arrivals: Sequence[Fixture],
    *,
    is_drawn: bool,
    meetings: int | None = None,
    leaving: Collection[int] = (),
) -> Fit | None:
    """What `places` and `arrivals` do to the schedule. Neither they nor the stage need be saved.

    A league with no schedule gets one from the arrivals' dates: drawn to the end if it is told
    its `meetings`, and otherwise only if they are a whole season. The entries that are
    `leaving` go as if they had never been drawn.
    """
    plan, today = plan_of(stage), tonights_date(stage.competition.club)
    if not arrivals and not leaving and plan is None:
        return None
    calendar = _calendar(stage, plan or Plan(first_night=today), arrivals)
    before = Season([], 1)
    if stage.pk:
        before = StoredSeason(stage).season(plan.cycles if plan else 1, calendar, redate=False)
    drawn = {entry for turn in before.rounds for f in turn.fixtures for entry in f.entrants}
    before = replace(before, pools=pools_among(places, withdrawn=drawn))
    season, seated = before, list(arrivals)
    if leaving:
        if plan:
            season = _to_draw_again(season, leaving, {arrival.id for arrival in arrivals})
        season = _without(season, leaving, places)
        # The fitter mends the byes of rounds that have arrivals.
        seated += _other_results(season, arrivals)
    fitted = fit(season, seated, today=calendar.earliest, redraws=plan is not None)
    if leaving:
        fitted = without_empty_rounds(fitted, today)
    if len(fitted.season.rounds) > MOST_ROUNDS:
        raise Refusal(f"A schedule holds {MOST_ROUNDS:,} rounds, and the file has more dates.")
    to_come = [arrival for arrival in fitted.moved if not arrival.settled]
    if plan is None and not is_drawn and fitted.season.rounds:
        plan = _plan_from(fitted.season, meetings) if meetings or to_come else None
    after = list(fitted.season.rounds)
    if plan:
        season = replace(fitted.season, cycles=plan.cycles)
        check_size(season)
        whole = rest_of_season(season, _calendar(stage, plan, arrivals))
        if _dates(whole).items() >= {(f.id, f.day) for f in to_come}:
            after = whole
        elif is_drawn:
            raise Refusal(
                "The schedule cannot take only some of its dates from a file. List the whole "
                "season, or postpone those matches."
            )
        else:
            plan = None
    moved = sum(arrival.settled for arrival in fitted.moved) if is_drawn else 0
    return Fit(fitted, plan, describe_fit(before.rounds, after, {f.id for f in arrivals}, moved))


def save_fit(
    stage: Stage, fit: Fit, matches: Mapping[int, int], entries: Mapping[int, int], *, by: Actor
) -> list[int]:
    """Call it in `competition_write`, once the arrivals are saved. Gives the new rounds' ids.

    `matches` and `entries` have the real ids of those that were not saved when it was planned.
    """
    season = fit.fitted.season
    round_of: dict[int, int | None] = {
        matches.get(f.id or 0, f.id or 0): None for f in season.loose
    }
    for turn in season.rounds:
        round_of |= {matches.get(f.id, f.id): turn.number for f in turn.fixtures if f.id}
    was = dict(stage.matches.values_list("pk", "round__number"))
    round_of = {pk: at for pk, at in round_of.items() if pk in was}
    dropped = stage.matches.filter(pk__in=[pk for pk in was if was[pk] and pk not in round_of])
    with reporting_changes(stage, by, words=fit.words), rounds.games_set_aside(stage, dropped):
        dropped.delete()
        saved, new = _save_rounds(stage, fit.fitted)
        moved = {pk: at for pk, at in round_of.items() if at != fit.fitted.numbers.get(was[pk])}
        moved |= {pk: None for pk, at in round_of.items() if at is None and was[pk]}
        update(Match, ("round",), ((at and saved[at].pk, pk) for pk, at in moved.items()))
        _give_tables(stage, [pk for pk in moved if was[pk]], moved)
        stage.rounds.filter(number__gt=MOST_ROUNDS).delete()
        byes = [
            (
                Match(round=saved[turn.number], night_id=saved[turn.number].night_id),
                ((entries.get(idle, idle),), ()),
            )
            for turn in season.rounds
            for idle in (f.entrants[0] for f in turn.fixtures if f.id is None)
        ]
        if byes:
            rounds.add_matches(stage, byes)
        # The scheduler neither fills nor removes a round that is open or closed.
        stage.rounds.filter(matches=None).update(status=Round.Status.SCHEDULED)
        reschedule(stage, by=by)
        close_up_rounds(stage)
    return new


def _to_draw_again(
    season: Season, leaving: Collection[int], arriving: Collection[int | None]
) -> Season:
    """Empty the rounds to come that they were to play in, so that the scheduler closes the gaps."""

    def emptied(turn: SeasonRound) -> SeasonRound:
        playing = {entry for f in turn.fixtures if not f.is_bye for entry in f.entrants}
        if turn.keeps_matches or playing.isdisjoint(leaving):
            return turn
        fixed = (f for f in turn.fixtures if f.settled or f.day or f.id in arriving)
        return turn._replace(fixtures=tuple(fixed))

    return replace(season, rounds=list(map(emptied, season.rounds)))


def _without(season: Season, leaving: Collection[int], places: Sequence[StageEntry]) -> Season:
    """Their matches go, and so do the byes of a pool that is even without them."""
    pool_of = {place.entry_id: place.pool for place in places}

    def stays(fixture: Fixture, number: int) -> bool:
        if any(entry in leaving for entry in fixture.entrants):
            return False
        if not fixture.is_bye:
            return True
        pool = pool_of.get(fixture.entrants[0])
        return sum(place.pool == pool and place.first_round <= number for place in places) % 2 == 1

    kept = (
        turn._replace(fixtures=tuple(f for f in turn.fixtures if stays(f, turn.number)))
        for turn in season.rounds
    )
    loose = [f for f in season.loose if not any(entry in leaving for entry in f.entrants)]
    return replace(season, rounds=list(kept), loose=loose)


def _other_results(season: Season, arrivals: Sequence[Fixture]) -> list[Fixture]:
    arriving = {arrival.id for arrival in arrivals}
    return [
        replace(f, day=f.day or turn.day)
        for turn in season.rounds
        for f in turn.fixtures
        if f.settled and not f.is_bye and f.id not in arriving
    ]


def without_empty_rounds(fitted: Fitted, today: date) -> Fitted:
    """One on a later night stays, for the scheduler to fill."""
    kept = [turn for turn in fitted.season.rounds if turn.fixtures or turn.day > today]
    new = {turn.number: number for number, turn in enumerate(kept, start=1)}
    season = replace(fitted.season, rounds=[t._replace(number=new[t.number]) for t in kept])
    numbers = {old: new[number] for old, number in fitted.numbers.items() if number in new}
    return replace(fitted, season=season, numbers=numbers)


def _calendar(stage: Stage, plan: Plan, arrivals: Sequence[Fixture]) -> Calendar:
    """As it will be once the arrivals are saved."""
    today = tonights_date(stage.competition.club)
    if not stage.pk:
        calendar = Calendar(plan.first_night, plan.rounds_a_night)
        calendar = replace(calendar, earliest=date.min if plan.first_night < today else today)
    else:
        calendar = calendar_of(stage, plan)
    return replace(calendar, earliest=today) if any(f.started for f in arrivals) else calendar


def _plan_from(season: Season, meetings: int | None) -> Plan | None:
    """Weekly, on the usual day of the week, with the usual number of rounds a night."""
    days = Counter(turn.day for turn in season.rounds)
    [(weekday, _)] = Counter(day.weekday() for day in sorted(days, reverse=True)).most_common(1)
    [(rounds_a_night, _)] = Counter(days.values()).most_common(1)
    met = Counter(pair_of(f) for turn in season.rounds for f in turn.fixtures if not f.is_bye)
    pairs = sum(len(pool) * (len(pool) - 1) // 2 for pool in season.pools)
    if not meetings and (len(met) != pairs or len(set(met.values())) > 1):
        return None
    first = min(day for day in days if day.weekday() == weekday)
    return Plan(
        first_night=first, cycles=meetings or max(met.values()), rounds_a_night=rounds_a_night
    )


def _dates(season: Iterable[SeasonRound]) -> dict[int | None, date | None]:
    return {f.id: f.day or turn.day for turn in season for f in turn.fixtures}


def _save_rounds(stage: Stage, fitted: Fitted) -> tuple[dict[int, Round], list[int]]:
    """The rounds by their new numbers, and the ids of the new ones."""
    renumber_rounds(stage, fitted.numbers)
    saved = {turn.number: turn for turn in stage.rounds.all()}
    new = [turn for turn in fitted.season.rounds if turn.number not in saved]
    nights = rounds.nights_on(stage.competition, (turn.day for turn in new))
    made = Round.objects.bulk_create(
        Round(stage=stage, number=turn.number, night=nights[turn.day]) for turn in new
    )
    return saved | {turn.number: turn for turn in made}, [turn.pk for turn in made]


def close_up_rounds(stage: Stage) -> None:
    numbers = stage.rounds.values_list("number", flat=True)
    renumber_rounds(stage, {old: new for new, old in enumerate(numbers, start=1)})


def renumber_rounds(stage: Stage, numbers: Mapping[int, int]) -> None:
    """A round that is not in `numbers` is left with one above `MOST_ROUNDS`."""
    stored = dict(stage.rounds.values_list("number", "pk"))
    if numbers == {number: number for number in stored}:
        return
    stage.rounds.update(number=F("number") + MOST_ROUNDS)
    update(Round, ("number",), ((new, stored[old]) for old, new in numbers.items()))
    after_all = max(numbers.values(), default=0) + 1
    # Late entries, withdrawals and adjustments name their rounds by number.
    naming = (
        (StageEntry, "first_round"),
        (StageEntry, "withdrawn_from"),
        (Adjustment, "round_number"),
    )
    for model, name in naming:
        rows = model.objects.filter(stage=stage, **{f"{name}__gt": 1}).values_list("pk", name)
        values = [
            (min((new for old, new in numbers.items() if old >= at), default=after_all), pk)
            for pk, at in rows
        ]
        update(model, (name,), values)


def _give_tables(stage: Stage, uprooted: list[int], moved: Collection[int]) -> None:
    """A match gives up the table of its old round. One that is still to be played gets another."""
    stage.matches.filter(pk__in=uprooted).update(table=None)
    MatchGame.objects.filter(match__in=uprooted).update(table=None)
    ready = stage.matches.filter(status=Match.Status.READY).exclude(round=None)
    rows = list(ready.values_list("pk", "round", "table__number"))
    taken, stride = {(at, table) for _, at, table in rows}, stage.tables_per_match
    seats: list[tuple[int, int]] = []
    for pk, at, table in () if stage.handler.queues_for_tables else rows:
        if table is None and pk in moved:
            number = next(n for n in count(1, stride) if (at, n) not in taken)
            taken.add((at, number))
            seats.append((number, pk))
    if seats:
        tables = rounds.tables_up_to(stage.competition, max(seats)[0] + stride - 1)
        update(Match, ("table",), ((tables[number].pk, pk) for number, pk in seats))
