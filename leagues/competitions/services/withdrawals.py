"""Leaving a competition, coming back, and taking over someone's place.

Each acts on the current stage only, so a stage that has finished never changes.
"""

from django.db.models import Max, Q, QuerySet

from leagues.competitions.services.entries import create_entries
from leagues.competitions.services.stages import current_stage
from leagues.core.log import log
from leagues.core.rosters import Roster
from leagues.core.writes import competition_write
from leagues.matches.services.matches import detach_games, settle
from leagues.models import Entry, Match, MatchSide, Round, Stage, StageEntry
from scoring.actors import Actor
from scoring.engine import Refusal

State = MatchSide.State


def withdraw(entry: Entry, *, void_results: bool = False, by: Actor) -> None:
    with competition_write(entry.competition):
        place = _place(entry)
        if not place.withdrawn:
            _leave(place)
        place.results_void = void_results
        place.save()
        results = "no longer count" if void_results else "stand"
        log(entry.competition, by, entry, f" withdrew. Their results {results}.")
        place.stage.handler.after_field_changed(by)


def rejoin(entry: Entry, *, by: Actor) -> None:
    """Matches that were missed in the meantime stay missed."""
    with competition_write(entry.competition):
        place = _place(entry, coming_back=True)
        if place.replaced_by:
            raise Refusal(f"{place.replaced_by} has taken over the place of {entry}.")
        active = place.stage.places.filter(withdrawn_from=None).exclude(pk=place.pk)
        if other := active.filter(entry__roster__player__in=entry.players).first():
            raise Refusal(f"One of {entry} now plays for {other.entry}.")
        _restore(_vacated(place).exclude(match__round__status=Round.Status.CLOSED))
        place.withdrawn_from, place.results_void = None, False
        place.save()
        log(entry.competition, by, entry, " came back.")
        place.stage.handler.after_field_changed(by)


def replace_entry(entry: Entry, roster: Roster, *, by: Actor) -> Entry:
    """A newcomer takes the entry's matches to come. Results so far stay with who played them."""
    with competition_write(entry.competition):
        place = _place(entry)
        if place.replaced_by:
            raise Refusal(f"{place.replaced_by} has already taken over the place of {entry}.")
        if not place.withdrawn:
            _leave(place)
            place.save()
        [newcomer] = create_entries(entry.competition, [roster], by=by)
        place.stage.places.create(
            entry=newcomer, seed=place.seed, pool=place.pool, first_round=place.withdrawn_from or 1
        )
        place.replaced_by = newcomer
        place.save()
        sides = list(_vacated(place).exclude(match__round__status=Round.Status.CLOSED))
        for side in sides:
            side.entries.set([newcomer])
        _restore(MatchSide.objects.filter(pk__in=[side.pk for side in sides]))
        log(entry.competition, by, newcomer, " took over the place of ", entry, ".")
        place.stage.handler.after_field_changed(by)
    return newcomer


def _place(entry: Entry, *, coming_back: bool = False) -> StageEntry:
    stage = current_stage(entry.competition)
    # A withdrawal by mistake can itself finish a bracket.
    if stage.status == Stage.Status.FINISHED and not (coming_back and stage.handler.is_bracket):
        raise Refusal(f"{stage} has finished, so who played in it cannot change.")
    if place := stage.places.filter(entry=entry).first():
        return place
    raise Refusal(f"{entry} is not playing in {stage}.")


def _leave(place: StageEntry) -> None:
    matches = place.stage.matches.filter(sides__entries=place.entry)
    byes = place.stage.matches.filter(sides__state=State.BYE)
    walkovers = place.stage.matches.filter(sides__state=State.WITHDRAWN)
    played = matches.filter(status=Match.Status.FINISHED).exclude(
        Q(pk__in=byes) | Q(pk__in=walkovers)
    )
    over = place.stage.rounds.filter(Q(status=Round.Status.CLOSED) | Q(matches__in=played))
    place.withdrawn_from = (over.aggregate(last=Max("number"))["last"] or 0) + 1
    if not place.stage.handler.fixed_opponents:
        return  # Their side is shared with a partner, or a bracket decides who fills it.
    to_come = ~Q(status=Match.Status.FINISHED) | Q(round__number__gte=place.withdrawn_from)
    for match in matches.filter(to_come):
        match.sides.filter(entries=place.entry).update(state=State.WITHDRAWN)
        detach_games(match)
        settle(match)


def _vacated(place: StageEntry) -> QuerySet[MatchSide]:
    sides = place.entry.sides.filter(match__stage=place.stage, state=State.WITHDRAWN)
    return sides if place.stage.handler.fixed_opponents else sides.none()


def _restore(sides: QuerySet[MatchSide]) -> None:
    for side in sides.select_related("match"):
        side.state = State.PRESENT
        side.save(update_fields=["state"])
        settle(side.match)
