"""Getting a knockout ready: partners, pools, playoffs, and its settings and seeds."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.competitions.api import AddedEntriesSerializer
from leagues.competitions.services.attendance import to_be_drawn
from leagues.core.api import Body, ClubView, DayField, operation
from leagues.core.day import planned_date
from leagues.core.tonight import tonights_date
from leagues.knockouts import queries, services
from leagues.knockouts.api import BracketStartSerializer, StartedBracketSerializer
from leagues.knockouts.views import knockout_or_404
from leagues.limits import ENTRIES_IN_A_COMPETITION, MINUTES_IN_A_GAME, NAME_LENGTH
from scoring.engine import Refusal


class BracketSettingsSerializer(BracketStartSerializer):
    # Each has a route of its own.
    consolation = tables = None  # type: ignore[assignment]
    game_minutes = serializers.IntegerField(
        min_value=1, max_value=MINUTES_IN_A_GAME, allow_null=True
    )
    order = serializers.ChoiceField(
        [*queries.ORDERS, "standings"], help_text="How to seed them, before the start."
    )


class BlindDrawSerializer(serializers.Serializer[Any]):
    names = serializers.ListField(child=serializers.CharField(max_length=NAME_LENGTH))


class PoolsSerializer(serializers.Serializer[Any]):
    pools = serializers.IntegerField(min_value=1, max_value=ENTRIES_IN_A_COMPETITION // 2)
    deal = serializers.ChoiceField(list(queries.ORDERS), default="random")
    date = DayField(required=False, help_text="If left out, the planned day or else tonight.")


@extend_schema(tags=["brackets"])
class Knockout(ClubView):
    @operation(takes=BracketSettingsSerializer, gives=StartedBracketSerializer)
    def patch(self, body: Body) -> Body:
        """Change settings or seeds, and start nothing. A season with none is given playoffs."""
        stage = services.add_playoffs(self.competition, by=self.actor)
        known = queries.KnockoutSettings.model_fields
        changes = {name: value for name, value in body.items() if name in known}
        settings = queries.KnockoutSettings(**dict(queries.settings_of(stage)) | changes)
        services.set_knockout(stage, settings, double=body.get("double"), by=self.actor)
        if "seeds" in body:
            services.set_seeds(stage, self.numbered(body["seeds"]), by=self.actor)
        if "order" in body:
            services.order_seeds(stage, body["order"], by=self.actor)
        return {"stage": stage.number, "seeds": [entry.number for entry in queries.field_of(stage)]}

    @operation(status=204)
    def delete(self) -> None:
        """Remove playoffs that have not started."""
        services.remove_playoffs(knockout_or_404(self.competition), by=self.actor)


@extend_schema(tags=["brackets"])
class BlindDraw(ClubView):
    @operation(takes=BlindDrawSerializer, gives=AddedEntriesSerializer, status=201)
    def post(self, body: Body) -> Body:
        """Pair these players at random, and enter the pairs."""
        drawn = services.draw_partners(self.competition, body["names"], by=self.actor)
        entries = self.competition.entries.filter(number__gte=drawn[0].number)
        return {"entries": entries.prefetch_related("roster__player", "places__stage")}


@extend_schema(tags=["brackets"])
class Pools(ClubView):
    @operation(takes=PoolsSerializer, status=204)
    def post(self, body: Body) -> None:
        """Deal those who are here into pools, and put all their rounds on one day."""
        stage, today = self.competition.stages.earliest("number"), tonights_date(self.club)
        if not stage.handler.has_schedule:
            raise Refusal(f"{stage} is not a round robin, so it has no pools.")
        here = list(self.competition.entries.filter(pk__in=to_be_drawn(stage, today)))
        seeded = [entry.pk for entry in queries.in_order(here, body["deal"])]
        day = body.get("date") or planned_date(stage) or today
        services.start_pools(stage, seeded, body["pools"], day=day, by=self.actor)
