"""Takes an import's games, matches and night totals back, in one short transaction."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Any, Self

from django.db import transaction
from django.db.models import Q

from leagues.competitions.services.unfitting import redraw_emptied, reopen_rounds, restore_schedule
from leagues.core.writes import (
    competition_write,
    lock_competition,
    mark_results_changed,
)
from leagues.files.services import hidden, journal
from leagues.files.services.filling import after_results, delete_matches, settle_all
from leagues.files.services.journal import ids_made, rows_made
from leagues.files.services.leftover_entries import restore_leftovers
from leagues.files.services.planned_matches import PRESENT
from leagues.matches.services import rounds
from leagues.matches.services.matches import begun_games
from leagues.models import (
    Adjustment,
    Club,
    Competition,
    Import,
    Match,
    MatchGame,
    MatchSide,
    NightTotal,
    Round,
    Stage,
)
from pitchleague.plumbing.inserts import update
from scoring.actors import Actor


@dataclass
class ImportedResults:
    """What becomes of the import's games and matches. It is worked out from reads alone."""

    version: int
    # The filters for the games and the matches to delete, if there are any.
    games: Q | None
    matches: Q | None
    # A phone that opened one of these may have sent hands for it, or may yet.
    set_aside: set[int]
    # The matches that lose a game and stay.
    emptied: set[int]
    # The matches whose imported game has been set aside since, by a reset or a later import.
    overtaken: set[int]
    typed_since: int

    @classmethod
    def of(cls, batch: Import, competition: Competition) -> Self:
        version = Competition.objects.values_list("version", flat=True).get(pk=competition.pk)
        links = competition.games.order_by()
        match_of = dict(links.values_list("pk", "match"))
        detached = set(links.filter(detached=True).values_list("pk", flat=True))
        own = match_of.keys() & ids_made(batch, MatchGame)
        typed = (own & journal.retyped_games(competition)) - detached
        in_use = links.filter(Q(game__scorers__isnull=False) | Q(game__held__gt=0))
        opened, going = set(in_use.values_list("pk", flat=True)), own - typed

        stored = set(
            Match.objects.filter(stage__competition=competition).values_list("pk", flat=True)
        )
        begun = begun_games().filter(competition=competition).values_list("pk", flat=True)
        scored = {match_of[link] for link in set(begun) - going}
        forfeits = MatchSide.objects.filter(match__stage__competition=competition, state="forfeit")
        scored |= set(forfeits.values_list("match", flat=True)) - _own_forfeits(
            batch, match_of, own
        )
        unscored = stored.intersection(ids_made(batch, Match)) - scored
        return cls(
            version,
            games=_only(going - opened, match_of),
            matches=_only(unscored, stored),
            set_aside=(going & opened) - detached,
            emptied=({match_of[link] for link in going - detached} & stored) - unscored,
            overtaken={match_of[link] for link in own & detached},
            typed_since=len(typed),
        )


def _own_forfeits(batch: Import, match_of: dict[int, int], games: set[int]) -> set[int]:
    if journal.CONTINUES in batch.made:
        return {match for match, _ in batch.made.get(journal.ABSENCES, [])}
    # Earlier releases did not list them.
    return set(ids_made(batch, Match)) - {match_of[link] for link in games}


def _only(ids: set[int], among: Collection[int]) -> Q | None:
    """An import's ids nearly all run on, so a range names them in a short query."""
    if not ids:
        return None
    first, last = min(ids), max(ids)
    others = [pk for pk in among if first < pk < last and pk not in ids]
    return Q(pk__range=(first, last)) & ~Q(pk__in=others)


@transaction.atomic
def undo_results(
    batch: Import, competition: Competition, results: ImportedResults, holder: Club, by: Actor
) -> bool:
    """What is to be deleted moves to `holder`. True if anything did."""
    hidden.keep_alive(holder)
    if lock_competition(competition.pk) != results.version:
        results = ImportedResults.of(batch, competition)
    with competition_write(competition):
        _hide(competition, results, holder)
        restore_leftovers(batch, competition)
        touched = results.emptied | _restore_matches(batch, competition, results)
        other = _undo_totals(batch, competition)
        other |= bool(journal.restore(batch, Round))
        for stage in competition.stages.all():
            own = _settle(stage, touched, by)
            _delete_emptied(batch, stage, own)
            if stage.handler.has_schedule:
                _mend_schedule(batch, stage, own, by)
        rows_made(batch, Round).filter(matches=None).delete()
        unplayed = competition.stages.filter(matches=None, night_totals=None)
        unplayed.update(status=Stage.Status.PLANNED)
        journal.restore(batch, Stage, only={"options"}, among=unplayed)
    hidden.check_references()
    mark_results_changed(competition.club_id)
    return bool(results.games or results.matches or touched or other)


def _hide(competition: Competition, results: ImportedResults, holder: Club) -> None:
    competition.games.filter(pk__in=results.set_aside).update(detached=True, counted=False)
    stand_in = hidden.hidden_competition(holder)
    # Each column that is set costs a pass over its index, while every table waits.
    no_table = {"table": None} if competition.tables.exists() else {}
    stages = list(competition.stages.all())
    going = Match.objects.filter(results.matches or Q(pk=None))
    if results.games:
        games = competition.games.filter(results.games)
        games.exclude(match__in=going.filter(stage__in=stages)).update(match=None)
        games.update(competition=stand_in, counted=False, **no_table)
    night = stand_in.nights.create(date=date.min)
    for stage in stages if results.matches else ():
        matches = going.filter(stage=stage)
        no_round = {"round": None} if stage.rounds.exists() else {}
        with rounds.games_set_aside(stage, matches):
            # As one query, PostgreSQL compares every game with every match while they are new.
            linked = set(competition.games.exclude(match=None).values_list("match", flat=True))
            losing = list(matches.filter(pk__in=linked).values_list("pk", flat=True))
            competition.games.filter(match__in=losing).update(match=None)
            away = hidden.hidden_stage(stand_in, stage)
            matches.update(stage=away, night=night, **no_round, **no_table)


def _restore_matches(batch: Import, competition: Competition, results: ImportedResults) -> set[int]:
    """Put back what it changed in matches, and the results that it corrected or removed."""
    begun = begun_games().filter(competition=competition).exclude(match=None)
    unscored = Match.objects.exclude(pk__in=begun.values("match"))
    touched = {match.pk for match in journal.restore(batch, Match, among=unscored)}
    sides = MatchSide.objects.filter(match__in=unscored)
    touched |= {side.match_id for side in journal.restore(batch, MatchSide, among=sides)}
    for stage in competition.stages.all():
        touched |= _make_again(stage, batch.made.get(journal.REMOVED_MATCHES, []))
    replaced = journal.remembered(batch, MatchGame, "detached")
    links = competition.games.filter(pk__in=replaced, detached=True).exclude(match=None)
    playable = links.exclude(match__sides__state__in=["forfeit", "withdrawn"])
    attached = MatchGame.objects.filter(match__in=links.values("match"), detached=False)
    attached.filter(game__last=None).update(detached=True)
    taken = set(attached.values_list("match", "board", "number"))
    back = {
        pk: place[0]
        for pk, *place in playable.values_list("pk", "match", "board", "number")
        if tuple(place) not in taken and place[0] not in results.overtaken
    }
    MatchGame.objects.filter(pk__in=back).update(detached=False)
    # Their old night may have been discarded, and the journal has only its id.
    redated = competition.games.filter(
        pk__in=back, match__in=journal.remembered(batch, Match, "night_id")
    )
    days = dict(redated.order_by("date").values_list("match", "date"))
    nights = rounds.nights_on(competition, days.values())
    update(Match, ("night",), ((nights[day].pk, match) for match, day in days.items()))
    return touched.union(back.values())


def _make_again(stage: Stage, removed: list[dict[str, Any]]) -> set[int]:
    """Each keeps its id, by which the import that made it knows it."""
    if not (own := {was["id"]: was for was in removed if was["stage"] == stage.pk}):
        return set()
    placed, stored = set(stage.places.values_list("entry", flat=True)), stage.matches.in_bulk(own)
    own = {pk: w for pk, w in own.items() if pk not in stored and placed >= {*chain(*w["sides"])}}
    days = {pk: date.fromisoformat(was["night"]) for pk, was in own.items()}
    nights = rounds.nights_on(stage.competition, days.values())
    round_ids, planned = dict(stage.rounds.values_list("number", "pk")), []
    for pk, was in own.items():
        match = Match(pk=pk, night=nights[days[pk]], round_id=round_ids.get(was["round"]))
        match.own_games, match.own_decided_by = was["length"]
        planned.append((match, tuple(map(tuple, was["sides"]))))
    if planned:
        rounds.add_matches(stage, planned)
    sides = MatchSide.objects.filter(match__in=own).values_list("pk", "match", "position")
    update(MatchSide, ("state",), ((own[match]["states"][at], pk) for pk, match, at in sides))
    update(MatchGame, ("match",), ((pk, game) for pk in own for game in own[pk]["games"]), "game")
    return set(own)


def _undo_totals(batch: Import, competition: Competition) -> bool:
    imported = dict(batch.made.get(journal.POINTS, []))
    deleted = len(journal.restore(batch, NightTotal))
    totals = rows_made(batch, NightTotal)
    typed = [pk for pk, now in totals.values_list("pk", "points") if imported.get(pk, now) != now]
    deleted += totals.exclude(pk__in=typed).delete()[0] + rows_made(batch, Adjustment).delete()[0]
    for stage, entry, night, points in batch.made.get(journal.REMOVED_TOTALS, []):
        if competition.stages.filter(pk=stage, places__entry=entry).exists():
            day = date.fromisoformat(night)
            where = {"entry_id": entry, "night": rounds.nights_on(competition, [day])[day]}
            NightTotal.objects.get_or_create(stage_id=stage, **where, defaults={"points": points})
            deleted += 1
    return bool(deleted)


def _settle(stage: Stage, ids: Collection[int], by: Actor) -> list[int]:
    """Gives those of the matches that are the stage's."""
    matches = stage.matches.filter(pk__in=ids)
    if not (own := list(matches.values_list("pk", flat=True))):
        return []
    MatchGame.objects.filter(match__in=own, game__last=None).update(detached=True)
    absent = MatchSide.objects.filter(match__in=own).exclude(state=PRESENT)
    begun = begun_games().filter(match__in=own)
    has_result = Q(pk__in=absent.values("match")) | Q(pk__in=begun.values("match"))
    blank = matches.exclude(has_result)
    nothing = {"won": False, "games_won": 0, "points": 0, "former_roster": None}
    MatchSide.objects.filter(match__in=blank).update(**nothing)
    blank.update(status=Match.Status.READY, confirmation="")
    settle_all(stage, matches.filter(has_result))
    after_results(stage, own, by)
    return own


def _delete_emptied(batch: Import, stage: Stage, ids: list[int]) -> None:
    """With no draw, a match whose first result was undone earlier has nothing left to wait for."""
    corrected = journal.remembered(batch, MatchGame, "detached")
    if corrected and not stage.handler.has_draw:
        delete_matches(stage, stage.matches.filter(pk__in=ids, status=Match.Status.READY))


def _mend_schedule(batch: Import, stage: Stage, emptied: list[int], by: Actor) -> None:
    statuses = journal.remembered(batch, Round, "status")
    closed_before = {pk for pk, status in statuses.items() if status == Round.Status.CLOSED}
    round_of = dict(stage.matches.values_list("pk", "round"))
    reopen_rounds(stage, {round_of.get(pk) for pk in emptied} - {None, *closed_before})
    snapshot = dict(batch.made.get(journal.SCHEDULES, [])).get(stage.pk)
    forfeits = {match for match, _ in batch.made.get(journal.ABSENCES, [])}
    if not (snapshot and restore_schedule(stage, snapshot, set(emptied), forfeits, by)):
        before = journal.remembered(batch, Match, "round_id")
        own = {pk: before[pk] for pk in emptied if pk in before}
        redraw_emptied(stage, own, ids_made(batch, Round), by)
