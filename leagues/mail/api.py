"""What became of the club's mail, and its players' personal links. Only for organisers."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from leagues.core.api import Body, ClubView, operation
from leagues.mail.links import personal_path, replace_link
from leagues.mail.queries import mailings_of
from leagues.models import Email, Mailing, Player
from pitchleague.plumbing.links import public_link


class EmailSerializer(serializers.Serializer[Email]):
    name = serializers.CharField(source="__str__")
    player = serializers.IntegerField(source="player_id", allow_null=True)
    state = serializers.CharField(help_text=f"One of {', '.join(Email.State.values)}.")
    problem = serializers.CharField()
    sent_at = serializers.DateTimeField(allow_null=True)


class MailingSerializer(serializers.Serializer[Mailing]):
    subject = serializers.CharField()
    competition = serializers.CharField(source="competition.slug", allow_null=True)
    created_at = serializers.DateTimeField()
    emails = EmailSerializer(many=True)


class PersonalLinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField()


@extend_schema(tags=["clubs"])
class Mail(ClubView, ListAPIView[Mailing]):
    """The mail of the last 90 days, newest first. Only for organisers."""

    serializer_class = MailingSerializer
    queryset = Mailing.objects.none()

    def get_queryset(self) -> QuerySet[Mailing]:
        self.require_organiser()
        return mailings_of(self.club)


@extend_schema(tags=["clubs"])
class Link(ClubView):
    @operation(gives=PersonalLinkSerializer)
    def get(self, player: int) -> Body:
        """The player's personal link. Only for organisers."""
        self.require_organiser()
        return {"link": public_link(self.request, personal_path(self._player(player)))}

    @operation(gives=PersonalLinkSerializer)
    def post(self, player: int) -> Body:
        """Replace it. The old one stops working at once."""
        replace_link(found := self._player(player), by=self.actor)
        return {"link": public_link(self.request, personal_path(found))}

    def _player(self, player: int) -> Player:
        return get_object_or_404(self.club.players, pk=player, retired=False)
