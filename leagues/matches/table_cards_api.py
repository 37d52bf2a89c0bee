"""Table cards, the night's code and match links. Each opens games, so only organisers see them."""

from datetime import date
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from leagues.core.api import Body, ClubView, operation
from leagues.matches.forms import MOST_TABLES
from leagues.matches.services import table_cards
from leagues.models import Night, Table
from pitchleague.plumbing.links import public_link


class LinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField()


class CardSerializer(LinkSerializer):
    table = serializers.IntegerField()


class CardsSerializer(serializers.Serializer[Any]):
    cards = CardSerializer(many=True)


class CardCountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=MOST_TABLES)


class NightCodeSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()


class _KeysView(ClubView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.require_organiser()

    def link(self, route: str, key: str) -> Body:
        return {"link": public_link(self.request, reverse(route, args=[key]))}

    def card(self, table: Table) -> Body:
        return {"table": table.number} | self.link("table-card", table.key)


@extend_schema(tags=["table cards"])
class Cards(_KeysView):
    @operation(gives=CardsSerializer)
    def get(self) -> Body:
        """The link on each table's card."""
        return {"cards": map(self.card, self.competition.tables.all())}

    @operation(takes=CardCountSerializer, gives=CardsSerializer)
    def post(self, body: Body) -> Body:
        """Make cards for tables 1 to `count`. Those that exist keep their links."""
        table_cards.add_tables(self.competition, body["count"])
        return {"cards": map(self.card, self.competition.tables.all())}


@extend_schema(tags=["table cards"])
class RevokeCard(_KeysView):
    @operation(gives=CardSerializer)
    def post(self, table: int) -> Body:
        """Replace the table's card. The printed one stops working at once."""
        found = get_object_or_404(self.competition.tables, number=table)
        table_cards.revoke_card(found, by=self.actor)
        return self.card(found)


@extend_schema(tags=["table cards"])
class PlayOn(_KeysView):
    @operation(status=204)
    def post(self) -> None:
        """Until 5 a.m., let the cards open the rounds that an earlier night left unfinished."""
        table_cards.play_on_tonight(self.competition, by=self.actor)


@extend_schema(tags=["table cards"])
class NightCode(_KeysView):
    @operation(gives=NightCodeSerializer)
    def get(self, night: date) -> Night:
        return get_object_or_404(self.competition.nights, date=night)

    @operation(gives=NightCodeSerializer)
    def post(self, night: date) -> Night:
        """Replace the night's code."""
        found = get_object_or_404(self.competition.nights, date=night)
        table_cards.revoke_code(found, by=self.actor)
        return found


@extend_schema(tags=["table cards"])
class MatchLink(_KeysView):
    @operation(gives=LinkSerializer)
    def get(self) -> Body:
        """The link that scores this match, wherever it is played."""
        return self.link("match-link", self.match.key)

    @operation(gives=LinkSerializer)
    def post(self) -> Body:
        """Replace the match's link."""
        table_cards.revoke_link(self.match, by=self.actor)
        return self.link("match-link", self.match.key)


@extend_schema(tags=["table cards"])
class RemovedLink(_KeysView):
    @operation(status=204)
    def delete(self, game_id: UUID) -> None:
        """Revoke the link that still opens this game, whose match has left the draw."""
        found = get_object_or_404(self.competition.games, game=game_id)
        table_cards.revoke_removed_link(found, by=self.actor)
