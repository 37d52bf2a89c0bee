"""Who has sat in for whom on a night, and the API for that."""

from datetime import date
from typing import Any, NamedTuple

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.core.api import Body, ClubView, operation
from leagues.limits import NAME_LENGTH
from leagues.matches.away import private_substitutions
from leagues.matches.services import lineups
from leagues.models import Competition, Night, Player, Seat, Substitution


class StandIn(NamedTuple):
    player: Player
    absent: Player
    # False once the absent player is back, when only finished games have the substitute.
    sitting_in: bool


def stand_ins(competition: Competition, day: date) -> list[StandIn]:
    current = Substitution.objects.filter(night__competition=competition, night__date=day)
    found = {(s.player, s.absent): True for s in current.select_related("player", "absent")}
    seats = Seat.objects.filter(link__competition=competition, link__match__night__date=day)
    seats = seats.filter(link__detached=False, substitute_for__isnull=False).order_by("pk")
    for seat in seats.select_related("player", "substitute_for"):
        assert seat.substitute_for
        found.setdefault((seat.player, seat.substitute_for), False)
    return [StandIn(*pair, sitting_in) for pair, sitting_in in found.items()]


class NamedPlayerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class StandInSerializer(serializers.Serializer[Any]):
    player = NamedPlayerSerializer()
    absent = NamedPlayerSerializer()
    sitting_in = serializers.BooleanField(help_text="False once the absent player is back.")


class StandInsSerializer(serializers.Serializer[Any]):
    substitutes = StandInSerializer(many=True)


class NewSubstituteSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=NAME_LENGTH)
    whole_night = serializers.BooleanField(default=False, help_text="In finished games too.")


class TakeBackSerializer(serializers.Serializer[Any]):
    player = serializers.IntegerField(min_value=1, help_text="The substitute's id.")


def _find(view: ClubView, day: date, player: int) -> tuple[Night, Player]:
    night = get_object_or_404(view.competition.nights, date=day)
    return night, get_object_or_404(view.club.players, pk=player)


@extend_schema(tags=["matches"])
class Substitutes(ClubView):
    @operation(gives=StandInsSerializer)
    def get(self, night: date) -> Body:
        """Who has sat in for whom that night."""
        found = stand_ins(self.competition, night)
        if not self.organises:
            private = private_substitutions(self.competition).filter(night__date=night)
            absent = set(private.values_list("absent", flat=True))
            found = [each for each in found if each.absent.pk not in absent]
        return {"substitutes": found}


@extend_schema(tags=["matches"])
class Substitute(ClubView):
    @operation(takes=NewSubstituteSerializer, gives=StandInSerializer)
    def put(self, body: Body, night: date, player: int) -> StandIn:
        """Seat a substitute for this player."""
        made = lineups.send_substitute(*_find(self, night, player), by=self.actor, **body)
        return StandIn(made.player, made.absent, sitting_in=True)

    @operation(status=204)
    def delete(self, night: date, player: int) -> None:
        """This player is back. Finished games keep the substitute."""
        found, absent = _find(self, night, player)
        substitution = get_object_or_404(found.substitutions, absent=absent)
        lineups.cancel_substitute(substitution, by=self.actor)


@extend_schema(tags=["matches"])
class TakeBack(ClubView):
    @operation(takes=TakeBackSerializer, status=204)
    def post(self, body: Body, night: date, player: int) -> None:
        """Undo a substitute for this player that was entered by mistake, in finished games too."""
        substitute = get_object_or_404(self.club.players, pk=body["player"])
        lineups.take_back_substitute(*_find(self, night, player), substitute, by=self.actor)
