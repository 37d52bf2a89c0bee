"""Reading a club's ratings."""

from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.response import Response

from leagues.clubs.services.clubs import set_rating_spread
from leagues.core.api import Body, ClubView, Shape, operation
from leagues.ratings.forms import LEAST_SPREAD, MOST_SPREAD
from leagues.ratings.queries import ClubRatings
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


class SpreadSerializer(serializers.Serializer[Any]):
    spread = serializers.IntegerField(
        min_value=LEAST_SPREAD,
        max_value=MOST_SPREAD,
        help_text="How far a typical player is from average, in rating points.",
    )


@extend_schema(tags=["ratings"])
class Spread(ClubView):
    @operation(takes=SpreadSerializer, gives=SpreadSerializer)
    def put(self, body: Body) -> Body:
        """Every night is then rated again."""
        set_rating_spread(self.club, body["spread"], by=self.actor)
        return body


class RatingsPagination(Pagination):
    def get_paginated_response_schema(self, schema: Any) -> Any:
        page = super().get_paginated_response_schema(schema)
        page["properties"]["lagging"] = {
            "type": "boolean",
            "description": "True for the few seconds in which the latest results are not yet in.",
        }
        return page


class RatingsView(ClubView, ListAPIView[Any]):
    serializer_class: Shape = RungSerializer
    pagination_class = RatingsPagination
    filter_backends = []

    @cached_property
    def ratings(self) -> ClubRatings:
        return ClubRatings(self.club)

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        response.data["lagging"] = self.ratings.lagging
        return response


@extend_schema_view(get=extend_schema(operation_id="list_ratings", tags=["ratings"]))
class PlayerLadder(RatingsView):
    """The club's players, the best first."""

    def get_queryset(self) -> Any:
        return self.ratings.player_ladder()


@extend_schema_view(get=extend_schema(operation_id="list_pair_ratings", tags=["ratings"]))
class PairLadder(RatingsView):
    """Every two players who have been partners, the best first."""

    def get_queryset(self) -> Any:
        return self.ratings.pair_ladder()


@extend_schema_view(get=extend_schema(operation_id="list_rating_history", tags=["ratings"]))
class RatingHistory(RatingsView):
    """A player's rating after each of the club's nights, the oldest first."""

    serializer_class = RatedNightSerializer

    def get_queryset(self) -> Any:
        return self.ratings.history(get_object_or_404(self.club.players, pk=self.kwargs["player"]))
