"""Giving a withdrawn entry's matches away, and back. Call these inside `competition_write`."""

from collections.abc import Collection

from django.db.models import F, Q, QuerySet

from leagues.competitions.queries import first_open_day, holders_of
from leagues.core.tonight import NightState, nights_with_states, tonights_date
from leagues.core.writes import save_fields
from leagues.matches.services.matches import detach_games, settle
from leagues.matches.settled import rounds_gone_by, settled_matches, started_matches
from leagues.models import Entry, Match, MatchSide, Round, Stage, StageEntry
from scoring.models import Hand

State = MatchSide.State


def give_up_matches(place: StageEntry, kept_open: Collection[int]) -> None:
    """Its unsettled matches become walkovers, but for those with these numbers.

    One that is under way keeps its games.
    """
    stage = place.stage
    own = stage.matches.filter(sides__entries=place.entry, sides__state=State.PRESENT)
    own = own.exclude(pk__in=settled_matches(stage))
    numbers = list(own.exclude(number__in=kept_open).values_list("number", flat=True))
    mark_walkovers(stage.matches.filter(number__in=numbers), [place.entry_id])
    save_fields(place, given_up={"matches": numbers, "progress": _progress(place)})


def mark_walkovers(matches: QuerySet[Match], withdrawn: list[int]) -> None:
    sides = MatchSide.objects.filter(match__in=matches, entries__in=withdrawn)
    for side in sides.select_related("match__stage"):
        save_fields(side, state=State.WITHDRAWN)
        detach_games(side.match)
        settle(side.match)


def take_back_matches(place: StageEntry, newcomer: Entry | None = None) -> None:
    """For an entry that is back, or for its replacement, once the place says so.

    If nothing has happened since it withdrew, that is undone even in rounds that had begun.
    """
    stage = place.stage
    if place.given_up.get("progress") == _progress(place):
        matches = stage.matches.filter(number__in=place.given_up["matches"])
        for side in place.entry.sides.filter(
            match__in=_still_to_come(stage, matches) if newcomer else matches, state=State.WITHDRAWN
        ):
            _seat(side, (newcomer or place.entry).pk)
    save_fields(place, given_up={})
    _return_walkovers(stage)


def update_walkovers(stage: Stage) -> None:
    """After rounds have moved. A match that was kept open for its slip was not played after all."""
    if gone := list(stage.places.exclude(withdrawn_from=None).values_list("entry", flat=True)):
        competition = stage.competition
        later = Q(state=NightState.TO_COME, date__gt=tonights_date(competition.club))
        unplayed = stage.matches.filter(status=Match.Status.READY, night=F("round__night"))
        nights = nights_with_states(competition).filter(later).values("pk")
        mark_walkovers(unplayed.filter(night__in=nights), gone)
    _return_walkovers(stage)


def _return_walkovers(stage: Stage) -> None:
    """Give each unsettled walkover on a night to come to whoever now plays in that place."""
    absent = MatchSide.objects.filter(match__stage=stage, state=State.WITHDRAWN)
    if not absent.exists():
        return
    holders = holders_of(stage)
    active = set(stage.places.filter(withdrawn_from=None).values_list("entry", flat=True))
    matches = _still_to_come(stage, stage.matches.exclude(pk__in=settled_matches(stage)))
    for side, entry in list(absent.filter(match__in=matches).values_list("pk", "entries")):
        if (holder := holders.get(entry, entry)) in active:
            _seat(MatchSide.objects.get(pk=side), holder)


def _still_to_come(stage: Stage, matches: QuerySet[Match]) -> QuerySet[Match]:
    return matches.filter(night__date__gte=first_open_day(stage), night__finished=False)


def _seat(side: MatchSide, entry: int) -> None:
    side.entries.set([entry])
    save_fields(side, state=State.PRESENT)
    settle(side.match)


def _progress(place: StageEntry) -> list[int]:
    """Changes with any line, any round that ends, and anyone else who leaves or returns."""
    stage = place.stage
    others = stage.places.exclude(withdrawn_from=None).exclude(pk=place.pk)
    played = started_matches(stage).exclude(round=None).values("round")
    unplayed = rounds_gone_by(stage).exclude(pk__in=played)
    return [
        Hand.objects.filter(game__link__match__stage=stage).count(),
        stage.rounds.filter(Q(status=Round.Status.CLOSED) | Q(pk__in=unplayed)).count(),
        *others.order_by("entry__number").values_list("entry__number", flat=True),
    ]
