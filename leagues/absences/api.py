"""Absences, seats and the club's substitutes. All of it is only for organisers."""

from datetime import date
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request

from leagues.absences import queries, services
from leagues.absences.rolls import Away, Roll, roll_of
from leagues.competitions.services.nights import night_to_describe
from leagues.core.api import Body, ClubView, operation
from leagues.limits import NAME_LENGTH
from leagues.matches.substitutes import NamedPlayerSerializer
from leagues.models import AbsenceSettings, Player


class AbsenceSerializer(serializers.Serializer[Any]):
    player = NamedPlayerSerializer()
    seat = serializers.CharField(
        source="state", help_text="open, filled, or none if they would not have played."
    )
    substitute = NamedPlayerSerializer(allow_null=True)
    asking = serializers.BooleanField(source="is_asking")
    nobody_left = serializers.BooleanField(source="absence.nobody_left", default=False)


class CandidateSerializer(serializers.Serializer[Any]):
    player = NamedPlayerSerializer()
    phone = serializers.CharField(source="player.phone")
    email = serializers.CharField(source="player.email")
    times = serializers.IntegerField(help_text="Nights sat in during the last year, or booked.")
    answer = serializers.CharField(help_text="Empty, asked, not_reached or no.")


class NewCandidateSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=NAME_LENGTH)
    phone = serializers.CharField(max_length=40, default="", allow_blank=True)
    email = serializers.EmailField(max_length=254, default="", allow_blank=True)


class SubstituteAnswerSerializer(serializers.Serializer[Any]):
    yes = serializers.BooleanField()
    absent = serializers.IntegerField(
        min_value=1, max_value=2**62, required=False, help_text="Whose seat. By default, any."
    )


class AbsenceSettingsSerializer(serializers.ModelSerializer[AbsenceSettings]):
    class Meta:
        model = AbsenceSettings
        fields = ["asks_at_once", "reminds"]


@extend_schema(tags=["absences"])
class OrganisersView(ClubView):
    filter_backends = []

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.require_organiser()
        if "night" in self.kwargs and not night_to_describe(self.competition, self.kwargs["night"]):
            raise Http404

    def member(self, player: int) -> Player:
        return get_object_or_404(self.club.players, pk=player)

    def roll(self) -> Roll | None:
        return roll_of(self.competition, self.kwargs["night"])


class Absences(OrganisersView, ListAPIView[Any]):
    """Who can't make it, on a night that is not past."""

    serializer_class = AbsenceSerializer

    def get_queryset(self) -> Any:
        return roll.aways if (roll := self.roll()) else []


class OneAbsence(OrganisersView):
    @operation(gives=AbsenceSerializer)
    def put(self, night: date, player: int) -> Away | None:
        """This player can't make it."""
        services.mark_away(self.competition, night, found := self.member(player), by=self.actor)
        return roll.away(found) if (roll := self.roll()) else None

    @operation(status=204)
    def delete(self, night: date, player: int) -> None:
        """They are coming after all, and get their seat back from any substitute."""
        services.mark_coming(self.competition, night, self.member(player), by=self.actor)


class Free(OrganisersView, ListAPIView[Any]):
    """The substitutes who are free that night, fairest first."""

    serializer_class = CandidateSerializer

    def get_queryset(self) -> Any:
        return queries.free_substitutes(roll) if (roll := self.roll()) else []


class Answer(OrganisersView):
    @operation(takes=SubstituteAnswerSerializer, status=204)
    def put(self, body: Body, night: date, player: int) -> None:
        """Answer for a substitute. A yes takes an open seat, and a no gives up any they had."""
        found, absent = self.member(player), body.get("absent")
        if body["yes"]:
            seat = self.member(absent) if absent else None
            services.take_seat(self.competition, night, found, seat, by=self.actor)
        else:
            services.decline(self.competition, night, found, by=self.actor)

    @operation(status=204)
    def delete(self, night: date, player: int) -> None:
        """Take back their no."""
        services.forget_answer(self.competition, night, self.member(player), by=self.actor)


class Asking(OrganisersView):
    @operation(status=204)
    def put(self, night: date) -> None:
        """Have the site ask substitutes by email, a few at a time."""
        services.set_asking(self.competition, night, asking=True, by=self.actor)

    @operation(status=204)
    def delete(self, night: date) -> None:
        """Ask nobody more."""
        services.set_asking(self.competition, night, asking=False, by=self.actor)


class Settings(OrganisersView):
    @operation(gives=AbsenceSettingsSerializer)
    def get(self) -> AbsenceSettings:
        """Whether the site sends reminders, and asks substitutes without being told to."""
        return queries.settings_of(self.competition)

    @operation(takes=AbsenceSettingsSerializer, gives=AbsenceSettingsSerializer)
    def patch(self, body: Body) -> AbsenceSettings:
        now = AbsenceSettingsSerializer(queries.settings_of(self.competition)).data
        services.change_settings(self.competition, by=self.actor, **{**now, **body})
        return queries.settings_of(self.competition)


class Candidates(OrganisersView, ListAPIView[Any]):
    """The club's substitutes, fairest first."""

    serializer_class = CandidateSerializer

    def get_queryset(self) -> Any:
        return queries.substitutes_of(self.club)

    @operation(takes=NewCandidateSerializer, gives=NamedPlayerSerializer, status=201)
    def post(self, body: Body) -> Player:
        """Put someone on the list, adding them to the club if they are new."""
        return services.add_substitute(self.club, by=self.actor, **body)


class OneCandidate(OrganisersView):
    @operation(status=204)
    def delete(self, player: int) -> None:
        """Take them off the list."""
        services.set_listed(self.member(player), listed=False, by=self.actor)
