"""Putting a night right: a draw whose results have changed, and a departure made by mistake."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.core.api import Body, ClubView, operation
from leagues.models import Departure
from leagues.nights.services.corrections import corrected_draw, keep_draw
from leagues.nights.services.leaving import take_back_leaving, why_it_stands


class CorrectedDrawSerializer(serializers.Serializer[Any]):
    round = serializers.IntegerField(allow_null=True, help_text="Null for a bracket, or if none.")
    words = serializers.CharField(allow_blank=True, help_text="Empty if nothing has changed.")
    can_redraw = serializers.BooleanField()


@extend_schema(tags=["rounds"])
class CorrectedDraw(ClubView):
    @operation(gives=CorrectedDrawSerializer)
    def get(self) -> Body:
        """Whether a result has changed since the round in play, or the bracket, was drawn."""
        if found := corrected_draw(self.stage):
            return vars(found) | {"round": found.round and found.round.number}
        return {"round": None, "words": "", "can_redraw": False}

    @operation(status=204)
    def delete(self) -> None:
        """Keep the seating as it is."""
        keep_draw(self.stage, by=self.actor)


class DepartureSerializer(serializers.Serializer[Any]):
    leaver = serializers.IntegerField(source="leaver.number")
    replacement = serializers.IntegerField(source="replacement.number", allow_null=True)
    why_it_stands = serializers.SerializerMethodField(help_text="Empty if it can be taken back.")

    def get_why_it_stands(self, departure: Departure) -> str:
        return why_it_stands(departure)


class DeparturesSerializer(serializers.Serializer[Any]):
    departures = DepartureSerializer(many=True)


@extend_schema(tags=["rounds"])
class Departures(ClubView):
    @operation(gives=DeparturesSerializer)
    def get(self, round: int) -> Body:
        """Who left their table in this round, by entry number."""
        return {"departures": get_object_or_404(self.stage.rounds, number=round).departures.all()}


@extend_schema(tags=["rounds"])
class OneDeparture(ClubView):
    @operation(status=204)
    def delete(self, round: int, entry: int) -> None:
        """Take it back, while that table has played nothing since."""
        take_back_leaving(get_object_or_404(self.stage.rounds, number=round), entry, by=self.actor)
