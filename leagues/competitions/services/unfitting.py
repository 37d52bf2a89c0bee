"""Mends a league's schedule once an import's results have been taken out of it."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from leagues.competitions.changes import reporting_changes
from leagues.competitions.services.fitting import close_up_rounds, renumber_rounds
from leagues.competitions.services.schedule import plan_of, reschedule
from leagues.competitions.services.season_rows import StoredSeason
from leagues.formats.packing import Fixture
from leagues.formats.scheduler import SeasonRound
from leagues.matches.queries import list_matches
from leagues.matches.services.matches import UNDER_WAY
from leagues.matches.services.rounds import first_unplayed_round, games_set_aside, nights_on
from leagues.matches.settled import started_matches
from leagues.models import Match, MatchSide, Round, Stage
from pitchleague.plumbing.inserts import update
from scoring.actors import Actor

# For each round its id, number and date, and for each of its matches the id, date and entries.
Snapshot = list[list[Any]]


def snapshot_of(stage: Stage) -> Snapshot:
    rounds = stage.rounds.values_list("pk", "number", "night__date")
    snapshot: dict[int, list[Any]] = {
        number: [pk, number, day.isoformat(), []] for pk, number, day in rounds
    }
    for match in list_matches(stage.matches.exclude(round=None), with_games=False):
        snapshot[match.round or 0][-1].append([match.id, match.night.isoformat(), match.entry_ids])
    return list(snapshot.values())


def reopen_rounds(stage: Stage, ids: Collection[int | None]) -> None:
    """Those of them that are closed, and have no result left."""
    unplayed = stage.rounds.filter(pk__in=set(ids) - _played_rounds(stage))
    unplayed.filter(status=Round.Status.CLOSED).update(status=Round.Status.SCHEDULED)


def restore_schedule(
    stage: Stage, snapshot: Snapshot, emptied: Collection[int], forfeits: Collection[int], by: Actor
) -> bool:
    """Unless something has been played, postponed or replaced since, where it has no place.

    The `emptied` matches may have an earlier result again, and so may the import's `forfeits`.
    """
    homes = {match[0]: (pk, match[1]) for pk, _, _, matches in snapshot for match in matches}
    entries = {entry for *_, matches in snapshot for *_, own in matches for entry in own}
    stored = StoredSeason(stage)
    for match in stored.matches.values():
        has_result = match.id in stored.started or (match.id in stored.settled and not match.is_bye)
        is_fixed = has_result or (match.postponed and match.id not in emptied)
        here = match.round and (stored.rounds[match.round].pk, match.night.isoformat())
        home = homes.get(match.id)
        is_back = match.id in emptied and home and home[1] == match.night.isoformat()
        is_back = is_back or (home and match.id in forfeits and match.id not in stored.started)
        if here and is_fixed and home != here and not is_back:
            return False
    playing = set(stage.places.values_list("entry", flat=True))
    if not snapshot or not entries <= playing or stage.status != Stage.Status.RUNNING:
        return False
    now = {turn.pk: number for number, turn in stored.rounds.items()}
    season = []
    for _, number, day, matches in snapshot:
        fixtures = (Fixture(tuple(own), pk, date.fromisoformat(on)) for pk, on, own in matches)
        kept = (f if f.id in stored.matches else replace(f, id=None) for f in fixtures)
        season.append(SeasonRound(number, date.fromisoformat(day), tuple(kept)))
    with reporting_changes(stage, by):
        renumber_rounds(stage, {now[pk]: number for pk, number, *_ in snapshot if pk in now})
        # Each keeps its id, by which the import that made it knows it.
        gone = {pk: turn for (pk, *_), turn in zip(snapshot, season, strict=True) if pk not in now}
        nights = nights_on(stage.competition, (turn.day for turn in gone.values()))
        Round.objects.bulk_create(
            Round(pk=pk, stage=stage, number=turn.number, night=nights[turn.day])
            for pk, turn in gone.items()
        )
        StoredSeason(stage).save(season)
        played = stage.rounds.filter(pk__in=gone.keys() & _played_rounds(stage))
        played.exclude(matches__status__in=UNDER_WAY).update(status=Round.Status.CLOSED)
        reschedule(stage, by=by)
    return True


def redraw_emptied(
    stage: Stage, emptied: Mapping[int, int | None], added: Collection[int], by: Actor
) -> None:
    """Emptied matches stay in their new rounds, and rounds that the import `added` go if unplayed.

    `emptied` has the round that each of those matches was in before the import.
    """
    blank = stage.matches.filter(status=Match.Status.READY).exclude(round=None)
    rows = blank.values_list("pk", "round", "round__number", "round__night")
    moved = [(night, number, pk) for pk, at, number, night in rows if emptied.get(pk, at) != at]
    update(Match, ("night",), ((night, pk) for night, _, pk in moved))
    if plan_of(stage) is None or stage.status != Stage.Status.RUNNING or not stage.matches.exists():
        return
    spare = stage.rounds.filter(pk__in=set(added) - _played_rounds(stage))
    latest = max((number for _, number, _ in moved), default=0)
    if spare.exists() or latest >= first_unplayed_round(stage):
        going = stage.matches.filter(round__in=spare)
        with reporting_changes(stage, by), games_set_aside(stage, going):
            spare.delete()
            close_up_rounds(stage)
            reschedule(stage, afresh=True, by=by)


def _played_rounds(stage: Stage) -> set[int]:
    forfeited = stage.matches.filter(sides__state=MatchSide.State.FORFEIT)
    rounds = (own.values_list("round", flat=True) for own in (started_matches(stage), forfeited))
    return {pk for own in rounds for pk in own}
