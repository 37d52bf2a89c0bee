"""Ties that no rule can break, and the organiser's decisions on them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.core.api import Body, ClubView, EntryNumberField, operation
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.standings.queries import standings_for
from leagues.standings.services import decide_tie, shared_places, undo_decision
from leagues.standings.table import has_begun


class TiesSerializer(serializers.Serializer[Any]):
    level = serializers.ListField(
        child=serializers.ListField(child=EntryNumberField()),
        help_text="Each list of entries that share a place.",
    )
    decided = serializers.ListField(child=serializers.ListField(child=EntryNumberField()))


class DecisionSerializer(serializers.Serializer[Any]):
    order = serializers.ListField(
        child=EntryNumberField(), max_length=ENTRIES_IN_A_COMPETITION, help_text="Best first."
    )
    take_back = serializers.BooleanField(default=False, help_text="Undo this decision.")


@extend_schema(tags=["competitions"])
class Ties(ClubView):
    @operation(gives=TiesSerializer)
    def get(self) -> Body:
        return self._ties()

    @operation(takes=DecisionSerializer, gives=TiesSerializer)
    def post(self, body: Body) -> Body:
        """Put entries that share a place in order. It holds while they are level."""
        if body["take_back"]:
            undo_decision(self.stage, body["order"], by=self.actor)
        else:
            decide_tie(self.stage, self.numbered(body["order"]), by=self.actor)
        return self._ties()

    def _ties(self) -> Body:
        table = standings_for(self.stage)
        shared = shared_places(table) if self.stage.handler.has_table and has_begun(table) else []
        level = [[table.numbers[row.entry] for row in rows] for rows in shared]
        return {"level": level, "decided": self.stage.tie_decisions}
