"""Choosing a consolation, leaving entries out of it, and reading its places."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.competitions.services.stages import consolation_of
from leagues.core.api import Body, ClubView, operation
from leagues.formats.consolation import Takes
from leagues.knockouts import queries
from leagues.knockouts.consolation.services import set_left_out
from leagues.knockouts.services import set_knockout
from leagues.knockouts.views import knockout_or_404
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.models import Stage


class ConsolationPlaceSerializer(serializers.Serializer[Any]):
    place = serializers.IntegerField()
    number = serializers.IntegerField(help_text="The entry's.")


class ConsolationSerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField(read_only=True, allow_null=True, help_text="Once started.")
    takes = serializers.ChoiceField(
        [takes.value for takes in Takes],
        allow_null=True,
        required=False,
        help_text="Who plays in it. With null there is no consolation.",
    )
    left_out = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        max_length=ENTRIES_IN_A_COMPETITION,
        help_text="The entry numbers of all who will not play in it.",
    )
    places = ConsolationPlaceSerializer(many=True, read_only=True, help_text="Once it is over.")


@extend_schema(tags=["brackets"])
class OneConsolation(ClubView):
    @operation(gives=ConsolationSerializer)
    def get(self) -> Body:
        """The knockout's consolation."""
        return self._described(knockout_or_404(self.competition))

    @operation(takes=ConsolationSerializer, gives=ConsolationSerializer)
    def patch(self, body: Body) -> Body:
        """Add, change or remove the consolation, or say who is left out of it."""
        main = knockout_or_404(self.competition)
        if "takes" in body:
            chosen = dict(queries.settings_of(main)) | {"consolation": body["takes"]}
            set_knockout(main, queries.KnockoutSettings.model_validate(chosen), by=self.actor)
        if "left_out" in body:
            entries = self.numbered(body["left_out"])
            set_left_out(main, list(dict.fromkeys(entries)), by=self.actor)
        return self._described(main)

    def _described(self, main: Stage) -> Body:
        stage = consolation_of(self.competition)
        places = stage.handler.places() if stage else {}
        numbers = dict(self.competition.entries.values_list("pk", "number"))
        return {
            "stage": stage and stage.number,
            "takes": queries.settings_of(main).consolation,
            "left_out": queries.left_out(main),
            "places": [{"place": at, "number": numbers[entry]} for entry, at in places.items()],
        }
