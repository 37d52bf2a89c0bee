"""What the desk does on the night: check-in, a draw with its preview, and the clock."""

from datetime import date
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.competitions.api import RosterSerializer
from leagues.competitions.services import attendance
from leagues.competitions.services.stages import current_stage
from leagues.core.api import Body, ClubView, DayField, EntryNumberField, operation, validated
from leagues.core.tonight import tonights_date
from leagues.formats.draw import Draw
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.models import Round
from leagues.nights.api import RoundSerializer
from leagues.nights.services import clock, draws

CLOCK_STEPS = {
    "start": clock.start_clock,
    "extend": clock.extend_clock,
    "call_time": clock.call_time,
    "play_on": clock.play_on,
}


def _entries(**options: Any) -> serializers.ListField:
    most = ENTRIES_IN_A_COMPETITION
    return serializers.ListField(child=EntryNumberField(), max_length=most, **options)


class CheckInsSerializer(serializers.Serializer[Any]):
    here = _entries(required=False)
    away = _entries(required=False, help_text="Absent, or gone home.")


class CheckInChangeSerializer(CheckInsSerializer):
    everyone = serializers.BooleanField(
        default=False, help_text="All who are expected and not away."
    )
    walk_ins = RosterSerializer(many=True, required=False)


@extend_schema(tags=["rounds"])
class CheckIns(ClubView):
    @operation(gives=CheckInsSerializer)
    def get(self, night: date) -> Body:
        """Who is checked in, and who is marked away, by entry number. Only for organisers."""
        self.require_organiser()
        return self._ticks(night)

    @operation(takes=CheckInChangeSerializer, gives=CheckInsSerializer)
    def post(self, body: Body, night: date) -> Body:
        """Check entries in or out, and enter those who have walked in. Others keep their ticks."""
        competition = self.competition
        if here := self.numbered(body.get("here", [])):
            attendance.check_in(competition, night, {entry.pk for entry in here})
        for entry in self.numbered(body.get("away", [])):
            attendance.check_out(entry, night, by=self.actor)
        if body.get("walk_ins"):
            attendance.walk_in(competition, night, body["walk_ins"], by=self.actor)
        if body["everyone"]:
            attendance.check_in_everyone(current_stage(competition), night)
        return self._ticks(night)

    def _ticks(self, night: date) -> Body:
        ticks = attendance.ticks(self.competition, night)
        numbers = list(self.competition.entries.values_list("pk", "number"))
        return {
            "here": [number for pk, number in numbers if ticks.get(pk)],
            "away": [number for pk, number in numbers if ticks.get(pk) is False],
        }


class DrawQuerySerializer(serializers.Serializer[Any]):
    date = DayField(required=False, help_text="Tonight if left out.")
    redraw = serializers.BooleanField(
        default=False, help_text="In place of the rounds that have not begun."
    )


class ProposalSerializer(DrawQuerySerializer):
    number = serializers.IntegerField(min_value=1, max_value=32_000, help_text="The round's.")
    tables = serializers.ListField(
        child=serializers.ListField(child=_entries(min_length=1), min_length=2, max_length=9),
        max_length=ENTRIES_IN_A_COMPETITION,
        help_text="For each table its sides, and for each side its entry numbers.",
    )
    out = _entries(help_text="Those who sit out, or have a bye.")
    results = serializers.CharField(
        default="", allow_blank=True, help_text="Refuses the draw if its results have changed."
    )


class PublishSerializer(ProposalSerializer):
    whole_night = serializers.BooleanField(default=False, help_text="Draw its later rounds too.")


@extend_schema(tags=["rounds"])
class NextDraw(ClubView):
    @extend_schema(parameters=[DrawQuerySerializer])
    @operation(gives=ProposalSerializer)
    def get(self) -> Body:
        """A preview of the next round. Nothing is saved. Only for organisers."""
        self.require_organiser()
        asked = validated(DrawQuerySerializer, self.request.query_params)
        day = asked.get("date") or tonights_date(self.club)
        proposal = draws.propose(self.stage, day, redraw=asked["redraw"])
        numbers = dict(self.competition.entries.values_list("pk", "number"))
        tables = [[[numbers[e] for e in side] for side in at] for at in proposal.draw.tables]
        out = [numbers[entry] for entry in proposal.draw.out]
        return vars(proposal) | {"date": day, "tables": tables, "out": out}

    @operation(takes=PublishSerializer, gives=RoundSerializer, status=201)
    def post(self, body: Body) -> Round:
        """Publish a preview, as it came or with seats changed. Sent twice, it makes one round."""
        seated = [number for table in body["tables"] for side in table for number in side]
        ids = {entry.number: entry.pk for entry in self.numbered([*seated, *body["out"]])}
        draw = Draw(
            tuple(tuple(tuple(ids[n] for n in side) for side in at) for at in body["tables"]),
            tuple(ids[number] for number in body["out"]),
        )
        day = body.get("date") or tonights_date(self.club)
        proposal = draws.Proposal(day, body["number"], draw, body["redraw"], body["results"])
        return draws.publish(self.stage, proposal, whole_night=body["whole_night"], by=self.actor)

    @operation(status=204)
    def delete(self) -> None:
        """Take back the rounds that have not begun."""
        draws.take_back(self.stage, by=self.actor)


@extend_schema(tags=["rounds"])
class Shuffle(ClubView):
    @operation(status=204)
    def post(self) -> None:
        """Make the next preview a different draw."""
        draws.shuffle(self.stage)


class ClockSerializer(serializers.Serializer[Any]):
    step = serializers.ChoiceField(list(CLOCK_STEPS))


@extend_schema(tags=["rounds"])
class Clock(ClubView):
    @operation(takes=ClockSerializer, gives=RoundSerializer)
    def post(self, body: Body, round: int) -> Round:
        """Start an open round's clock, add five minutes, call time, or play on untimed."""
        found = get_object_or_404(self.stage.rounds, number=round)
        CLOCK_STEPS[body["step"]](found, by=self.actor)
        return found
