"""Planning a tournament's day, and its forecast."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.competitions.services.stages import MOST_GAMES
from leagues.core.api import Body, ClubView, DayField, operation, validated
from leagues.core.day import planned_date
from leagues.formats.day_plans import DayPlan, Opening
from leagues.limits import (
    ENTRIES_IN_A_COMPETITION,
    MINUTES_IN_A_GAME,
    MINUTES_ON_THE_CLOCK,
    ROUNDS_IN_A_NIGHT,
    TABLES_IN_A_HALL,
)
from leagues.models import Match
from leagues.planning import services
from leagues.planning.forms import answers_so_far
from leagues.planning.queries import FinishRange, forecast_day, plans_on_offer
from leagues.planning.remaining import expected_field


def _number(least: int, most: int, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=most, **options)


class DaySerializer(serializers.Serializer[Any]):
    date = DayField()
    starts_at = serializers.TimeField(format="%H:%M", help_text="On the club's clock.")
    ends_at = serializers.TimeField(format="%H:%M", help_text="Up to 05:00 is after midnight.")
    tables = _number(1, TABLES_IN_A_HALL)
    game_minutes = _number(1, MINUTES_IN_A_GAME, default=None, allow_null=True)
    time_limit = _number(1, MINUTES_ON_THE_CLOCK, default=None, allow_null=True)


class DaySoFarSerializer(DaySerializer):
    date = DayField(allow_null=True)
    starts_at = serializers.TimeField(format="%H:%M", allow_null=True)
    ends_at = serializers.TimeField(format="%H:%M", allow_null=True)
    tables = serializers.IntegerField(allow_null=True)


class FieldSerializer(serializers.Serializer[Any]):
    entrants = _number(
        2, ENTRIES_IN_A_COMPETITION, required=False, help_text="If left out, those who are here."
    )


class DayPlanSerializer(FieldSerializer):
    opening = serializers.ChoiceField([each.value for each in Opening])
    pools = _number(0, ENTRIES_IN_A_COMPETITION, default=0)
    rounds = _number(0, ROUNDS_IN_A_NIGHT, default=0, help_text="Of a Swiss.")
    games = _number(0, MOST_GAMES, default=0, help_text="In a pool or Swiss match.")
    through = _number(0, ENTRIES_IN_A_COMPETITION, default=0)
    knockout_games = _number(1, MOST_GAMES, default=1)
    double = serializers.BooleanField(default=False)
    consolation = serializers.BooleanField(default=False)


class PlanChoiceSerializer(DayPlanSerializer):
    redraw = serializers.BooleanField(default=False, help_text="Take back an unplayed draw.")


class FinishSerializer(serializers.Serializer[Any]):
    earliest = serializers.DateTimeField()
    latest = serializers.DateTimeField()


def _finish_field() -> FinishSerializer:
    return FinishSerializer(allow_null=True, help_text="Null if it is more than a day away.")


class PlanOfferSerializer(serializers.Serializer[Any]):
    plan = DayPlanSerializer()
    sure_games = serializers.IntegerField()
    finish = _finish_field()
    fits = serializers.BooleanField()


class PlanOffersSerializer(serializers.Serializer[Any]):
    offers = PlanOfferSerializer(many=True, help_text="If none fits, only the quickest.")


class SavingSerializer(serializers.Serializer[Any]):
    change = serializers.CharField()
    minutes = serializers.IntegerField()


class WaitSerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField()
    match = serializers.IntegerField()
    minutes = serializers.IntegerField()


class DayForecastSerializer(serializers.Serializer[Any]):
    finish = _finish_field()
    looks_late = serializers.BooleanField()
    savings = SavingSerializer(many=True, help_text="What would shorten a day that looks late.")
    waits = WaitSerializer(many=True, help_text="Until each match that has no table gets one.")


def _known(finish: FinishRange) -> FinishRange | None:
    return None if finish.takes_over_a_day else finish


@extend_schema(tags=["brackets"])
class TheDay(ClubView):
    @operation(gives=DaySoFarSerializer)
    def get(self) -> Body:
        """A tournament's date, times and tables."""
        return answers_so_far(self.competition.stages.earliest("number"))

    @operation(takes=DaySerializer, gives=DaySoFarSerializer)
    def put(self, body: Body) -> Body:
        """Give them. All but the date can change during play."""
        services.set_day(self.competition, **body, by=self.actor)
        return answers_so_far(self.competition.stages.earliest("number"))


@extend_schema(tags=["brackets"])
class Offers(ClubView):
    @extend_schema(parameters=[FieldSerializer])
    @operation(gives=PlanOffersSerializer)
    def get(self) -> Body:
        """Organisers only: up to three plans that fit the day. None until that has been given."""
        self.require_organiser()
        first = self.competition.stages.earliest("number")
        asked = validated(FieldSerializer, self.request.query_params)
        entrants = asked.get("entrants") or expected_field(first)
        offers = plans_on_offer(self.competition, entrants) if planned_date(first) else []
        return {
            "offers": [
                vars(offer)
                | {
                    "plan": asdict(offer.plan) | {"entrants": entrants},
                    "finish": _known(offer.finish),
                }
                for offer in offers
            ]
        }


@extend_schema(tags=["brackets"])
class Choice(ClubView):
    @operation(takes=PlanChoiceSerializer, status=204)
    def put(self, body: Body) -> None:
        """Set the stages up as an offer's `plan`, or your own, has them, until play begins."""
        first, redraw = services.stage_to_plan(self.competition), body.pop("redraw")
        entrants = body.pop("entrants", None) or expected_field(first)
        plan = DayPlan(**body | {"opening": Opening(body["opening"])})
        services.choose_plan(self.competition, plan, entrants, redraw=redraw, by=self.actor)


@extend_schema(tags=["brackets"])
class Forecast(ClubView):
    @operation(gives=DayForecastSerializer)
    def get(self) -> Body:
        """When play will end. `finish` is also null when no matches queue for tables."""
        if (forecast := forecast_day(self.competition)) is None:
            return {"finish": None, "looks_late": False, "savings": [], "waits": []}
        matches = Match.objects.filter(stage__competition=self.competition)
        rows = matches.order_by("stage__number", "number").values_list(
            "pk", "stage__number", "number"
        )
        return {
            "finish": _known(forecast.finish),
            "looks_late": forecast.looks_late,
            "savings": forecast.savings,
            "waits": [
                {"stage": stage, "match": number, "minutes": forecast.waits[pk]}
                for pk, stage, number in rows
                if pk in forecast.waits
            ],
        }
