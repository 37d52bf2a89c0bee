"""How a night is run."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.core.api import Body, ClubView, operation
from leagues.formats.draw import Shape, Spare
from leagues.formats.progressive import Keep
from leagues.limits import MINUTES_ON_THE_CLOCK, ROUNDS_IN_A_NIGHT
from leagues.nights.services.options import (
    TABLE_SHAPES,
    NightOptions,
    options_of,
    set_options,
    table_shape,
)
from scoring.engine import Refusal


class TableShapeSerializer(serializers.Serializer[Any]):
    sides = serializers.IntegerField(min_value=2, max_value=7)
    paired = serializers.BooleanField(help_text="Two or three sides can be pairs.")

    def validate(self, attrs: Body) -> Shape:
        if attrs.keys() != {"sides", "paired"} or Shape(**attrs) not in TABLE_SHAPES:
            raise serializers.ValidationError("Give two or three pairs, or 2 to 7 players alone.")
        return Shape(**attrs)


class NightOptionsSerializer(serializers.Serializer[Any]):
    rounds = serializers.IntegerField(min_value=1, max_value=ROUNDS_IN_A_NIGHT)
    table = TableShapeSerializer()
    spare = serializers.ChoiceField([each.value for each in Spare])
    fives_call_partners = serializers.BooleanField()
    keep_pairs = serializers.ChoiceField([each.value for each in Keep])
    hands = serializers.IntegerField(min_value=1, max_value=100, allow_null=True)
    minutes = serializers.IntegerField(min_value=1, max_value=MINUTES_ON_THE_CLOCK)
    with_head_table = serializers.BooleanField(help_text="Call time when table 1 finishes.")
    head_table_target = serializers.IntegerField(min_value=1, max_value=1000, allow_null=True)


@extend_schema(tags=["rounds"])
class Options(ClubView):
    @operation(gives=NightOptionsSerializer)
    def get(self) -> Body:
        """The settings under "How the night runs"."""
        return self._as_stored()

    @operation(takes=NightOptionsSerializer, gives=NightOptionsSerializer)
    def patch(self, body: Body) -> Body:
        """Change some of them. One that the stage's format does not have cannot be changed."""
        stage, stored = self.stage, self._as_stored()
        changes = {name: value for name, value in body.items() if value != stored[name]}
        if unused := sorted(changes.keys() - set(stage.handler.night_options)):
            raise Refusal(f"{stage.get_format_display()} has no setting called {unused[0]}.")
        hands = changes.pop("hands", stored["hands"])
        options = NightOptions.model_validate(dict(options_of(stage)) | changes)
        set_options(stage, options, hands=hands, by=self.actor)
        return self._as_stored()

    def _as_stored(self) -> Body:
        stage = self.stage
        return dict(options_of(stage)) | {
            "table": table_shape(stage),
            "hands": stage.rule_set.hands,
        }
