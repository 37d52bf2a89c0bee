"""A stage's rounds and standings."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.competitions.services.schedule import Plan, make_schedule
from leagues.competitions.services.stages import current_stage
from leagues.core.api import ClubView, DayField
from leagues.core.tonight import tonights_date
from leagues.formats.round_robin import MAX_CYCLES
from leagues.matches.services.rounds import close_round
from leagues.models import Round
from leagues.nights.services.draws import begin_round, draw_next_round
from leagues.ranking.standings import StandingsRow
from leagues.standings.queries import standings_for, table_stage


class RoundSerializer(serializers.ModelSerializer[Round]):
    name = serializers.CharField(source="__str__", read_only=True)
    date = serializers.DateField(source="night.date", read_only=True)

    class Meta:
        model = Round
        fields = ["number", "name", "date", "status"]


class RoundsSerializer(serializers.Serializer[Any]):
    rounds = RoundSerializer(many=True)


class DrawSerializer(serializers.Serializer[Any]):
    date = DayField(required=False, help_text="The first night. Today if left out.")
    cycles = serializers.IntegerField(
        min_value=1, max_value=MAX_CYCLES, default=1, help_text="Round robin: meetings of each two."
    )
    rounds_a_night = serializers.IntegerField(
        min_value=1, default=1, allow_null=True, help_text="Round robin: null for all on one night."
    )
    skip = serializers.ListField(child=DayField(), default=list, help_text="Round robin.")


class RoundStateSerializer(serializers.Serializer[Any]):
    open = serializers.BooleanField(help_text="Table cards score a round only while it is open.")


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
    league_points = serializers.FloatField(source="tally.league_points")
    points_for = serializers.FloatField(source="tally.points_for")
    points_against = serializers.FloatField(source="tally.points_against")
    difference = serializers.FloatField(source="tally.difference")
    average = serializers.FloatField(source="tally.average", allow_null=True)
    best_game = serializers.IntegerField(source="tally.best_game", allow_null=True)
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


class StageQuerySerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField(min_value=1, max_value=100, required=False)


@extend_schema(tags=["rounds"])
class Rounds(mixins.ListModelMixin, ClubView):
    serializer_class = RoundSerializer
    queryset = Round.objects.none()

    def get_queryset(self) -> QuerySet[Round]:
        return self.stage.rounds.select_related("night")

    def get(self, request: Request, **address: Any) -> Response:
        return self.list(request)

    @extend_schema(request=DrawSerializer, responses={201: RoundsSerializer})
    def post(self, request: Request, **address: Any) -> Response:
        """Draw what comes next, and answer with all of the stage's rounds.

        That is a round robin's whole schedule, or else one more round. A knockout is started
        through its bracket.
        """
        given, stage = self.read(DrawSerializer), self.stage
        day = given.pop("date", None) or tonights_date(self.club)
        if stage.handler.has_schedule:
            make_schedule(stage, Plan(first_night=day, **given), by=self.actor)
        else:
            draw_next_round(stage, day, by=self.actor)
        rounds = RoundsSerializer({"rounds": self.get_queryset()})
        return Response(rounds.data, status.HTTP_201_CREATED)


@extend_schema(tags=["rounds"])
class RoundState(ClubView):
    serializer_class = RoundStateSerializer

    @extend_schema(responses=RoundSerializer)
    def put(self, request: Request, round: int, **address: Any) -> Response:
        """Open or close a round."""
        found = get_object_or_404(self.stage.rounds, number=round)
        change = begin_round if self.read(RoundStateSerializer)["open"] else close_round
        change(found, by=self.actor)
        return Response(RoundSerializer(found).data)


@extend_schema(tags=["competitions"])
class StandingsView(ClubView):
    serializer_class = StandingSerializer
    filter_backends = []

    @extend_schema(
        parameters=[OpenApiParameter("stage", int, description="By default the one under way.")],
        responses=StandingSerializer(many=True),
    )
    def get(self, request: Request, **address: Any) -> Response:
        """The standings, always up to date: by division, and the best first."""
        query = StageQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        if number := query.validated_data.get("stage"):
            stage = get_object_or_404(self.competition.stages, number=number)
        else:
            stage = table_stage(self.competition) or current_stage(self.competition)
        table = standings_for(stage)
        rows = self.paginate_queryset(table.rows)  # type: ignore[arg-type]
        shown = StandingSerializer(rows, many=True, context={"table": table})
        return self.get_paginated_response(shown.data)
