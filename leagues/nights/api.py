"""A competition's nights, a stage's rounds, and leaving in the middle of one."""

from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from leagues.competitions.services.competitions import first_plan
from leagues.competitions.services.nights import (
    call_off,
    describe_night,
    finish_night,
    night_to_describe,
    put_back_on,
)
from leagues.competitions.services.schedule import Plan, make_schedule, move_round
from leagues.core.api import Body, ClubView, DayField, operation
from leagues.core.tonight import nights_with_states, tonights_date
from leagues.formats.round_robin import MAX_CYCLES
from leagues.matches.api import SeenSerializer
from leagues.matches.services.rounds import close_round
from leagues.models import Night, Round
from leagues.models.clubs import PLACE_LENGTH
from leagues.models.nights import NOTICE_LENGTH, REASON_LENGTH
from leagues.nights.services.draws import begin_round, draw_next_round
from leagues.nights.services.leaving import leave_table


class RoundSerializer(serializers.ModelSerializer[Round]):
    name = serializers.CharField(source="__str__", read_only=True)
    date = serializers.DateField(source="night.date", read_only=True)

    class Meta:
        model = Round
        fields = ["number", "name", "date", "status", "clock_ends_at", "time_called"]


class RoundsSerializer(serializers.Serializer[Any]):
    rounds = RoundSerializer(many=True)


class DrawSerializer(serializers.Serializer[Any]):
    date = DayField(required=False, help_text="The first night. Today if left out.")
    cycles = serializers.IntegerField(
        min_value=1,
        max_value=MAX_CYCLES,
        required=False,
        help_text="Round robin: meetings of each two. By default 1, or as in the season copied.",
    )
    rounds_a_night = serializers.IntegerField(
        min_value=1,
        required=False,
        allow_null=True,
        help_text="Round robin: null for all on one night.",
    )
    skip = serializers.ListField(child=DayField(), default=list, help_text="Round robin.")


class RoundStateSerializer(serializers.Serializer[Any]):
    open = serializers.BooleanField(help_text="Table cards score a round only while it is open.")


@extend_schema(tags=["rounds"])
class Rounds(ClubView, ListAPIView[Round]):
    serializer_class = RoundSerializer
    queryset = Round.objects.none()

    def get_queryset(self) -> QuerySet[Round]:
        return self.stage.rounds.select_related("night")

    @operation(takes=DrawSerializer, gives=RoundsSerializer, status=201)
    def post(self, body: Body) -> Body:
        """Draw what comes next, and answer with all of the stage's rounds.

        That is a round robin's whole schedule, or else one more round. A knockout is started
        through its bracket.
        """
        stage, day = self.stage, body.pop("date", None) or tonights_date(self.club)
        if stage.handler.has_schedule:
            # A program may send all of the year's holidays.
            body["skip"] = [each for each in body["skip"] if each.weekday() == day.weekday()]
            make_schedule(stage, Plan(**dict(first_plan(stage, day)) | body), by=self.actor)
        else:
            draw_next_round(stage, day, by=self.actor)
        return {"rounds": self.get_queryset()}


class RoundMoveSerializer(serializers.Serializer[Any]):
    date = DayField(help_text="Matches that were postponed keep their own dates.")


@extend_schema(tags=["rounds"])
class OneRound(ClubView):
    @operation(takes=RoundMoveSerializer, gives=RoundSerializer)
    def patch(self, body: Body, round: int) -> Round:
        """Move the round to another date."""
        found = get_object_or_404(self.stage.rounds, number=round)
        if "date" in body:
            move_round(found, body["date"], by=self.actor)
        return found


@extend_schema(tags=["rounds"])
class RoundState(ClubView):
    @operation(takes=RoundStateSerializer, gives=RoundSerializer)
    def put(self, body: Body, round: int) -> Round:
        """Open or close a round."""
        found = get_object_or_404(self.stage.rounds, number=round)
        change = begin_round if body["open"] else close_round
        change(found, by=self.actor)
        return found


class LeaveSerializer(SeenSerializer):
    leaver = serializers.IntegerField(
        min_value=1, max_value=32_000, help_text="The number of the entry that has left."
    )
    replacement = serializers.IntegerField(
        min_value=1,
        max_value=32_000,
        default=None,
        allow_null=True,
        help_text="The number of an entry that is sitting the round out.",
    )


@extend_schema(tags=["matches"])
class Leave(ClubView):
    @operation(takes=LeaveSerializer, status=204)
    def post(self, body: Body) -> None:
        """Where partners change, someone has left this match in mid-round.

        The replacement takes the seat for their own points. With none, the match is removed and
        the others at its table sit the round out.
        """
        leave_table(self.match, by=self.actor, **body)


@extend_schema_field({"type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$"})
class MinuteField(serializers.TimeField):
    format = "%H:%M"


class TimeAndPlaceSerializer(serializers.Serializer[Any]):
    starts_at = MinuteField(allow_null=True, help_text="On the club's clock, as in 18:30.")
    place = serializers.CharField(max_length=PLACE_LENGTH, allow_blank=True)


class NightDetailsSerializer(TimeAndPlaceSerializer):
    notice = serializers.CharField(max_length=NOTICE_LENGTH, allow_blank=True)


class NightSerializer(NightDetailsSerializer):
    date = serializers.DateField()
    state = serializers.CharField(help_text="to_come, begun, over or called_off.")
    reason = serializers.CharField(allow_blank=True, help_text="Why it was called off.")


class CallOffSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(
        max_length=REASON_LENGTH, allow_blank=True, default="", help_text="Players see it."
    )


class _NightView(ClubView):
    def night_on(self, day: date) -> Night:
        return get_object_or_404(nights_with_states(self.competition), date=day)

    def any_night_on(self, day: date) -> Night:
        """Where there is no schedule, it may not be saved yet."""
        if (found := night_to_describe(self.competition, day)) is None:
            raise Http404
        return found


@extend_schema(tags=["rounds"])
class Nights(ClubView, ListAPIView[Night]):
    serializer_class = NightSerializer
    queryset = Night.objects.none()

    def get_queryset(self) -> QuerySet[Night]:
        return nights_with_states(self.competition)


@extend_schema(tags=["rounds"])
class OneNight(_NightView):
    @operation(takes=NightDetailsSerializer, gives=NightSerializer)
    def patch(self, body: Body, night: date) -> Night:
        """Say when and where it is. Where there is no schedule, any date can be announced."""
        found = self.any_night_on(night)
        saved = {name: getattr(found, name) for name in ("starts_at", "place", "notice")}
        describe_night(self.competition, night, by=self.actor, **saved | body)
        return self.night_on(night)


@extend_schema(tags=["rounds"])
class CallOff(_NightView):
    @operation(takes=CallOffSerializer, gives=NightSerializer)
    def post(self, body: Body, night: date) -> Night:
        """Call the night off. Its rounds and all later ones move back a night."""
        call_off(self.any_night_on(night), body["reason"], by=self.actor)
        return self.night_on(night)

    @operation(status=204)
    def delete(self, night: date) -> None:
        """Put the night back on. Its matches return, unless the date has passed."""
        put_back_on(self.night_on(night), by=self.actor)


@extend_schema(tags=["rounds"])
class Finish(_NightView):
    @operation(gives=NightSerializer)
    def post(self, night: date) -> Night:
        """End the night before 5 a.m., and close its rounds."""
        finish_night(self.night_on(night), by=self.actor)
        return self.night_on(night)
