"""Reading a club's ratings."""

from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.core.api import ClubView
from leagues.ratings.queries.ladders import ClubRatings, Rung
from leagues.ratings.statistics.charts import Point
from pitchleague.plumbing.pagination import Pagination


class RatingSerializer(serializers.Serializer[Any]):
    rating = serializers.IntegerField(source="rating.value", help_text="1500 is average.")
    low = serializers.IntegerField(
        source="rating.low", allow_null=True, help_text="The bottom of the 90% interval."
    )
    high = serializers.IntegerField(source="rating.high", allow_null=True)
    games = serializers.IntegerField(source="rating.games")
    provisional = serializers.BooleanField(source="rating.provisional")


class RungSerializer(RatingSerializer):
    rank = serializers.IntegerField()
    name = serializers.CharField()
    players: "serializers.PrimaryKeyRelatedField[Any]" = serializers.PrimaryKeyRelatedField(
        many=True, read_only=True, pk_field=serializers.IntegerField()
    )


class RatedNightSerializer(RatingSerializer):
    date = serializers.DateField()


class RatingsPagination(Pagination):
    def get_paginated_response_schema(self, schema: Any) -> Any:
        page = super().get_paginated_response_schema(schema)
        page["properties"]["lagging"] = {
            "type": "boolean",
            "description": "True for the few seconds in which the latest results are not yet in.",
        }
        return page


class RatingsView(ClubView):
    pagination_class = RatingsPagination
    filter_backends = []

    def page_of(self, rows: Sequence[Rung | Point], ratings: ClubRatings) -> Response:
        page = self.paginate_queryset(rows)  # type: ignore[arg-type]
        response = self.get_paginated_response(self.get_serializer(page, many=True).data)
        response.data["lagging"] = ratings.lagging
        return response


class PlayerLadder(RatingsView):
    serializer_class = RungSerializer

    @extend_schema(
        operation_id="list_ratings", tags=["ratings"], responses=RungSerializer(many=True)
    )
    def get(self, request: Request, club: str) -> Response:
        """The club's players, the best first."""
        ratings = ClubRatings.of(self.club)
        return self.page_of(ratings.player_ladder(), ratings)


class PairLadder(RatingsView):
    serializer_class = RungSerializer

    @extend_schema(
        operation_id="list_pair_ratings", tags=["ratings"], responses=RungSerializer(many=True)
    )
    def get(self, request: Request, club: str) -> Response:
        """Every two players who have been partners, the best first."""
        ratings = ClubRatings.of(self.club)
        return self.page_of(ratings.pair_ladder(), ratings)


class RatingHistory(RatingsView):
    serializer_class = RatedNightSerializer

    @extend_schema(
        operation_id="list_rating_history",
        tags=["ratings"],
        responses=RatedNightSerializer(many=True),
    )
    def get(self, request: Request, club: str, player: int) -> Response:
        """A player's rating after each of the club's nights, the oldest first."""
        ratings = ClubRatings.of(self.club)
        history = ratings.history(get_object_or_404(self.club.players, pk=player))
        return self.page_of(history, ratings)
