"""Erasing a player: read the matches in typed text, then say what to do with each."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.api.base import ClubView
from leagues.api.clubs import PlayerSerializer, require_owner
from leagues.services.club.erasing import UndecidedMatches, erase_player, matches_to_decide
from pitchleague.plumbing.errors import ApiError


class NameMatchSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    where = serializers.CharField(help_text="For people, such as “A team's name”.")
    before = serializers.CharField()
    found = serializers.CharField()
    after = serializers.CharField()
    times = serializers.IntegerField(help_text="How often this same text occurs.")
    likely = serializers.BooleanField(help_text="Whether it very probably means this player.")


class NameMatchesSerializer(serializers.Serializer[Any]):
    matches = NameMatchSerializer(many=True)


class ErasureSerializer(serializers.Serializer[Any]):
    replace = serializers.ListField(child=serializers.CharField(), required=False)
    keep = serializers.ListField(child=serializers.CharField(), required=False)

    def validate(self, attrs: dict[str, list[str]]) -> dict[str, list[str]]:
        if set(attrs.get("replace", ())) & set(attrs.get("keep", ())):
            raise serializers.ValidationError("A match cannot be in both replace and keep.")
        return attrs


@extend_schema(tags=["players"])
class Erasure(ClubView):
    serializer_class = NameMatchesSerializer

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        require_owner(self)

    def get(self, request: Request, club: str, player: int) -> Response:
        """Where the player's name or details may be in typed text."""
        matches = matches_to_decide(get_object_or_404(self.club.players, pk=player))
        return Response(NameMatchesSerializer({"matches": matches}).data)

    @extend_schema(request=ErasureSerializer, responses=PlayerSerializer)
    def post(self, request: Request, club: str, player: int) -> Response:
        """Erase the player. It is a 409 unless each match's id is in `replace` or `keep`."""
        found = get_object_or_404(self.club.players, pk=player)
        try:
            erase_player(found, by=self.actor, **self.read(ErasureSerializer))
        except UndecidedMatches as problem:
            raise ApiError("conflict", str(problem), status=409) from None
        return Response(PlayerSerializer(found, context={"view": self}).data)
