"""The queries that the standings make, each by a stage's id. A reader may be waiting for them."""

from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from leagues import models
from leagues.matches.settled import IS_WAITING
from leagues.models import Match
from pitchleague.plumbing.compiled import CompiledQuery

_current = models.StandingsSnapshot.objects.filter(version=F("stage__competition__version"))
CURRENT_SNAPSHOT = CompiledQuery(_current.values_list("data", "outlook"), "stage")
ADJUSTMENTS = CompiledQuery(
    models.Adjustment.objects.values_list("entry", "points", "reason", "round_number"), "stage"
)
NIGHT_TOTALS = CompiledQuery(
    models.NightTotal.objects.values_list("entry", "night__date", "points"), "stage"
)
GAMES = CompiledQuery(
    models.MatchGame.objects.filter(counted=True)
    .order_by("number", "board")
    .values_list(
        *("match", "game__totals", "game__winners", "game__sets", "game__totals_only"),
        *("game__reason", "date"),
    ),
    "match__stage",
)
BEGUN_SIDES = CompiledQuery(
    models.MatchSide.objects.filter(match__status__in=(Match.Status.PLAYING, Match.Status.FINISHED))
    .order_by("match_id", "position")
    .values_list(
        "match", "match__round__number", "match__night__date", "position", "state", "won", "entries"
    ),
    "match__stage",
)
_PLACES = CompiledQuery(
    models.StageEntry.objects.order_by("entry__number").values_list(
        *("entry_id", "entry__number", "entry__name", "former_roster__name", "pool"),
        *("replaced_by", "first_round", "withdrawn_from", "results_void"),
    ),
    "stage",
)


class Place(NamedTuple):
    entry_id: int
    number: int
    name: str
    former_name: str | None
    pool: str
    replaced_by: int | None
    first_round: int
    withdrawn_from: int | None
    results_void: bool


def places(stage: int) -> list[Place]:
    return list(map(Place._make, _PLACES.tuples(stage)))


@CompiledQuery
def rounds(stage: int) -> QuerySet[models.Round, Any]:
    """With whether each has a match waiting, and whether any match of the stage is still open."""
    matches = Match.objects.filter(stage=stage)
    waiting = Exists(matches.filter(IS_WAITING, round=OuterRef("pk")))
    is_open = ~Q(status=Match.Status.FINISHED) | Q(confirmation=Match.Confirmation.DISPUTED)
    columns = ("number", "night__date", "status", waiting, Exists(matches.filter(is_open)))
    return models.Round.objects.filter(stage=stage).values_list(*columns)
