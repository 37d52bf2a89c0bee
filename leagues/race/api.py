"""The race's outlook and its settings."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.core.api import Body, ClubView, operation, validated
from leagues.core.writes import version_of
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.race.goal import goal_of, shows_race
from leagues.race.queries import compute_outlook
from leagues.race.services import race_settings, set_race
from leagues.ranking.race.outlook import Outlook, Prospect
from leagues.standings.queries import stage_with_table, standings_for
from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.made_once import made_once


class OutlookQuery(serializers.Serializer[Any]):
    places = serializers.IntegerField(
        min_value=1,
        max_value=ENTRIES_IN_A_COMPETITION,
        required=False,
        help_text="Over all divisions. By default the playoff places, or else one for each.",
    )


class ProspectSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(help_text="The entry's number.")
    name = serializers.CharField()
    status = serializers.CharField(help_text="`in` or `out` if that is proved, or else `open`.")
    chance = serializers.FloatField(
        allow_null=True, help_text="It is 0 or 1 only with a proof, and null if it is not modelled."
    )


class RaceSerializer(serializers.Serializer[Any]):
    places = serializers.IntegerField(
        min_value=2,
        max_value=ENTRIES_IN_A_COMPETITION,
        allow_null=True,
        help_text="How many make the playoffs: the bracket's `qualifiers`. Null is no playoffs.",
    )
    enabled = serializers.BooleanField(help_text="False turns off the chances and `outlook/`.")


@extend_schema(tags=["competitions"])
class OutlookView(ClubView):
    serializer_class = ProspectSerializer
    filter_backends = []

    @extend_schema(parameters=[OutlookQuery], responses=ProspectSerializer(many=True))
    def get(self, request: Request, **address: Any) -> Response:
        """Who is in or out of the top places, and each entry's chance, in the table's order."""
        asked, competition = validated(OutlookQuery, request.query_params), self.competition
        stage = stage_with_table(competition, None)
        if not shows_race(stage):
            raise ApiError("not_found", f"The race is turned off in {competition}.", status=404)
        table = standings_for(stage)
        goal = goal_of(stage, table)
        if "places" in asked:
            goal = goal._replace(places=asked["places"])
        stored = None if asked else table.outlook
        outlook = made_once(
            f"outlook {stage.pk} {goal.places}",
            (competition.created_at, competition.version, table.rounds),
            lambda: stored if stored and stored.prospects else compute_outlook(stage, goal),
        )
        if version_of(competition.pk) != competition.version:
            outlook = Outlook()  # A result came in while its rows were being read.
        prospects = (
            (row.entry, outlook.prospects.get(row.entry, Prospect())) for row in table.rows
        )
        rows = [
            {
                "number": table.numbers[e],
                "name": table.names[e],
                "status": p.status,
                "chance": p.chance,
            }
            for e, p in prospects
        ]
        page = self.paginate_queryset(rows)  # type: ignore[arg-type]
        return self.get_paginated_response(ProspectSerializer(page, many=True).data)


@extend_schema(tags=["competitions"])
class Race(ClubView):
    @operation(gives=RaceSerializer)
    def get(self) -> Body:
        return race_settings(stage_with_table(self.competition, None))

    @operation(takes=RaceSerializer, gives=RaceSerializer)
    def patch(self, body: Body) -> Body:
        """Say how many make the playoffs, or turn the race off."""
        stage = stage_with_table(self.competition, None)
        given: Body = race_settings(stage) | body
        set_race(stage, by=self.actor, **given)
        return race_settings(stage)
