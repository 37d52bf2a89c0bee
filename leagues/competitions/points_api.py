"""Points that an organiser gives by hand: adjustments, and a night's total."""

from datetime import date
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.competitions.services import stages
from leagues.competitions.services.stages import MOST_POINTS, current_stage
from leagues.core.api import Body, ClubView, operation
from leagues.models import Adjustment, NightTotal


class PointsSerializer(serializers.Serializer[Any]):
    points = serializers.IntegerField(min_value=-MOST_POINTS, max_value=MOST_POINTS)


class PointsAdjustmentSerializer(PointsSerializer):
    id = serializers.IntegerField(read_only=True)
    reason = serializers.CharField(max_length=200, help_text="The standings show it to everyone.")


class NightTotalSerializer(PointsSerializer):
    date = serializers.DateField(source="night.date", read_only=True)


class GivenPointsSerializer(serializers.Serializer[Any]):
    adjustments = PointsAdjustmentSerializer(many=True)
    totals = NightTotalSerializer(many=True)


@extend_schema(tags=["competitions"])
class GivenPoints(ClubView):
    @operation(gives=GivenPointsSerializer)
    def get(self, entry: int) -> Body:
        """The entry's adjustments, and its totals for nights with no games on record."""
        found = self.entry(entry)
        totals = found.night_totals.select_related("night")
        return {"adjustments": found.adjustments.all(), "totals": totals}

    @operation(takes=PointsAdjustmentSerializer, gives=PointsAdjustmentSerializer, status=201)
    def post(self, body: Body, entry: int) -> Adjustment:
        """Add or deduct points, in whatever the table is ranked by."""
        stage = current_stage(self.competition)
        return stages.adjust_points(stage, self.entry(entry), by=self.actor, **body)


@extend_schema(tags=["competitions"])
class OneAdjustment(ClubView):
    @operation(status=204)
    def delete(self, entry: int, adjustment: int) -> None:
        """Take an adjustment back."""
        found = get_object_or_404(self.entry(entry).adjustments, pk=adjustment)
        stages.remove_adjustment(found, by=self.actor)


@extend_schema(tags=["competitions"])
class Total(ClubView):
    @operation(takes=NightTotalSerializer, gives=NightTotalSerializer)
    def put(self, body: Body, entry: int, night: date) -> NightTotal:
        """Give the entry's points for a night with no games on record."""
        stage, found = current_stage(self.competition), self.entry(entry)
        stages.set_night_total(stage, found, night, body["points"], by=self.actor)
        return stage.night_totals.get(entry=found, night__date=night)

    @operation(status=204)
    def delete(self, entry: int, night: date) -> None:
        totals = self.entry(entry).night_totals.filter(night__date=night)
        stages.remove_night_total(get_object_or_404(totals.order_by("-pk")[:1]), by=self.actor)
