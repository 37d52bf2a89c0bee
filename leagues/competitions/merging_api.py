"""Merging a duplicate: one of a club's players, or a competition's pair or team."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.clubs.api import PlayerSerializer
from leagues.competitions.api import EntrySerializer
from leagues.competitions.services.merging import merge_entries, merge_players_and_entries
from leagues.core.api import Body, ClubView, operation
from leagues.models import Entry, Player


class MergeSerializer(serializers.Serializer[Any]):
    into = serializers.IntegerField(min_value=1, help_text="The id of the player who stays.")


class EntryMergeSerializer(serializers.Serializer[Any]):
    into = serializers.IntegerField(min_value=1, help_text="The number of the entry that stays.")


@extend_schema(tags=["players"])
class Merge(ClubView):
    @operation(takes=MergeSerializer, gives=PlayerSerializer)
    def post(self, body: Body, player: int) -> Player:
        """Give all of this duplicate's results to another player. It cannot be undone."""
        duplicate = get_object_or_404(self.club.players, pk=player)
        into = get_object_or_404(self.club.players, pk=body["into"])
        merge_players_and_entries(duplicate, into=into, by=self.actor)
        return into


@extend_schema(tags=["competitions"])
class EntryMerge(ClubView):
    @operation(takes=EntryMergeSerializer, gives=EntrySerializer)
    def post(self, body: Body, entry: int) -> Entry:
        """Give this duplicate's results and payments to another entry. It cannot be undone."""
        duplicate, into = self.entry(entry), self.entry(body["into"])
        merge_entries(duplicate, into=into, by=self.actor)
        return into
