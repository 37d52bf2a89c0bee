"""A competition's standings."""

from datetime import date
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.competitions.services.stages import current_stage
from leagues.core.api import ClubView, validated
from leagues.ranking.standings import StandingsRow
from leagues.standings.queries import night_standings, standings_for, table_stage


class StandingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(help_text="Within the division. It may be shared.")
    number = serializers.SerializerMethodField(help_text="The entry's number.")
    name = serializers.SerializerMethodField()
    division = serializers.CharField(allow_blank=True)
    score = serializers.FloatField(help_text="What the table is ranked by, after adjustments.")
    played = serializers.IntegerField(source="tally.played")
    won = serializers.IntegerField(source="tally.won")
    drawn = serializers.IntegerField(source="tally.drawn")
    lost = serializers.IntegerField(source="tally.lost")
    percentage = serializers.FloatField(
        source="tally.percentage", allow_null=True, help_text="From 0 to 1. A draw is half a win."
    )
    form = serializers.CharField(help_text="The last five results, oldest first, as in `WWLDW`.")
    league_points = serializers.FloatField(source="tally.league_points")
    points_for = serializers.FloatField(source="tally.points_for")
    points_awarded = serializers.FloatField(
        source="tally.points_awarded",
        help_text="The part of `points_for` given for sitting out and other unplayed matches.",
    )
    points_against = serializers.FloatField(source="tally.points_against")
    difference = serializers.FloatField(source="tally.difference")
    average = serializers.FloatField(source="tally.average", allow_null=True)
    best_game = serializers.IntegerField(source="tally.best_game", allow_null=True)
    games_without_score = serializers.IntegerField(
        source="tally.games_without_score", help_text="The figures for points leave these out."
    )
    sets = serializers.IntegerField(source="tally.sets")
    movement = serializers.IntegerField(help_text="Places gained since the round before.")
    qualified = serializers.BooleanField()
    withdrawn = serializers.BooleanField()
    tie = serializers.SerializerMethodField(help_text="Which rule decided a tie, in words.")

    def get_number(self, row: StandingsRow) -> int:
        return int(self.context["table"].numbers[row.entry])

    def get_name(self, row: StandingsRow) -> str:
        return str(self.context["table"].names[row.entry])

    def get_tie(self, row: StandingsRow) -> str:
        return str(self.context["table"].explain(row))


class StandingsQuerySerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField(min_value=1, max_value=100, required=False)
    night = serializers.DateField(required=False)


@extend_schema(tags=["competitions"])
class StandingsView(ClubView):
    serializer_class = StandingSerializer
    filter_backends = []

    @extend_schema(
        parameters=[
            OpenApiParameter("stage", int, description="By default the one under way."),
            OpenApiParameter("night", date, description="For that night's table alone."),
        ],
        responses=StandingSerializer(many=True),
    )
    def get(self, request: Request, **address: Any) -> Response:
        """The standings, always up to date: by division, and the best first."""
        asked = validated(StandingsQuerySerializer, request.query_params)
        if number := asked.get("stage"):
            stage = get_object_or_404(self.competition.stages, number=number)
        else:
            stage = table_stage(self.competition) or current_stage(self.competition)
        night = asked.get("night")
        table = night_standings(stage, night) if night else standings_for(stage)
        rows = self.paginate_queryset(table.rows)  # type: ignore[arg-type]
        shown = StandingSerializer(rows, many=True, context={"table": table})
        return self.get_paginated_response(shown.data)
