"""Matches and their results."""

from typing import Any

import django_filters
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.core.api import ClubView
from leagues.matches.queries import ListedMatch, list_matches, listed_match
from leagues.matches.seen import check_match, check_sides, seen_text
from leagues.matches.services import results
from leagues.models import Match, MatchSide
from scoring.engine import Refusal


class SideEntrySerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    name = serializers.CharField()


class MatchSideSerializer(serializers.Serializer[Any]):
    entries = SideEntrySerializer(many=True)
    state = serializers.ChoiceField(MatchSide.State.choices)
    won = serializers.BooleanField(help_text="True for each side of a draw.")
    games_won = serializers.IntegerField()
    points = serializers.IntegerField()


class MatchGameSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="Read and score it at /games/{id}/.")
    number = serializers.IntegerField()
    table = serializers.IntegerField(allow_null=True)
    points = serializers.ListField(child=serializers.IntegerField())
    winners = serializers.ListField(child=serializers.IntegerField())
    finished = serializers.BooleanField()
    counted = serializers.BooleanField()


class MatchSerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField()
    number = serializers.IntegerField()
    round = serializers.IntegerField(allow_null=True)
    date = serializers.DateField(source="night")
    tables = serializers.ListField(child=serializers.IntegerField())
    status = serializers.ChoiceField(Match.Status.choices)
    confirmation = serializers.CharField(
        allow_blank=True, help_text="confirmed, disputed or empty."
    )
    sides = MatchSideSerializer(many=True)
    games = MatchGameSerializer(many=True)
    seen = serializers.SerializerMethodField(help_text="Send it back, as it is, with an action.")

    def get_seen(self, match: ListedMatch) -> str:
        return seen_text(match)


class SeenSerializer(serializers.Serializer[Any]):
    seen = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="The match's `seen`. If its sides or result have changed since, the answer is "
        "a 409 and nothing is saved.",
    )


class FinalScoreSerializer(SeenSerializer):
    totals = serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=9)
    winner = serializers.IntegerField(
        min_value=0,
        required=False,
        help_text="A side, from 0, when it is not the highest total. A correction that leaves it "
        "out keeps such a winner, if the rules allow.",
    )
    time = serializers.BooleanField(default=False, help_text="Whether time was called.")
    overrule_note = serializers.CharField(
        max_length=200,
        required=False,
        help_text="Accepts a score that the rules cannot reach. Everyone can read it on the sheet.",
    )
    game = serializers.UUIDField(required=False, help_text="To correct; otherwise the next game.")


class ForfeitSerializer(SeenSerializer):
    sides = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=8), allow_empty=False
    )


class MatchFilter(django_filters.FilterSet):  # type: ignore[misc]
    stage = django_filters.NumberFilter("stage__number")
    round = django_filters.NumberFilter("round__number")
    date = django_filters.DateFilter("night__date")
    entry = django_filters.NumberFilter("sides__entries__number")
    status = django_filters.ChoiceFilter(choices=Match.Status.choices)


@extend_schema(tags=["matches"])
class Matches(ClubView):
    serializer_class = MatchSerializer
    queryset = Match.objects.none()
    filterset_class = MatchFilter

    def get_queryset(self) -> QuerySet[Match]:
        matches = Match.objects.filter(stage__competition=self.competition)
        by_round = F("round__number").asc(nulls_last=True)
        return matches.order_by("night__date", "stage__number", by_round, "number")

    @extend_schema(responses=MatchSerializer(many=True))
    def get(self, request: Request, **address: Any) -> Response:
        """The schedule with its results, in the order of play."""
        ids = self.paginate_queryset(
            self.filter_queryset(self.get_queryset()).values_list("pk", flat=True)
        )
        listed = list_matches(Match.objects.filter(pk__in=ids or ()))
        return self.get_paginated_response(MatchSerializer(listed, many=True).data)


class MatchView(ClubView):
    """Each action answers with the match as it now stands."""

    serializer_class = MatchSerializer

    def match(self) -> Match:
        return get_object_or_404(self.stage.matches, number=self.kwargs["match"])

    def answer(self) -> Response:
        return Response(MatchSerializer(listed_match(self.match())).data)


@extend_schema(tags=["matches"])
class OneMatch(MatchView):
    def get(self, request: Request, **address: Any) -> Response:
        return self.answer()


@extend_schema(tags=["matches"], request=SeenSerializer)
class StartGames(MatchView):
    def post(self, request: Request, **address: Any) -> Response:
        """Start the match's next game, unless one is under way, to score it hand by hand."""
        match = self.match()
        check_sides(match, **self.read(SeenSerializer))
        results.open_games(match)
        return self.answer()


@extend_schema(tags=["matches"], request=FinalScoreSerializer)
class Score(MatchView):
    def post(self, request: Request, **address: Any) -> Response:
        """Give the final score of the next game, or correct an earlier one."""
        match, given, link = self.match(), self.read(FinalScoreSerializer), None
        if game := given.pop("game", None):
            link = match.games.filter(game=game, detached=False).first()
            if link is None:
                check_match(match, given["seen"])
                raise Refusal(f"{game} is not a game of this match.")
            kept = results.winner_kept(link.game, given["totals"], time=given["time"])
            given.setdefault("winner", kept)
        results.enter_score(match, link=link, by=self.actor, **given)
        return self.answer()


@extend_schema(tags=["matches"], request=ForfeitSerializer)
class Forfeit(MatchView):
    def post(self, request: Request, **address: Any) -> Response:
        """Record that these sides, counted from 0, did not play."""
        match, given = self.match(), self.read(ForfeitSerializer)
        results.forfeit(match, given["sides"], by=self.actor, seen=given["seen"])
        return self.answer()


@extend_schema(tags=["matches"], request=SeenSerializer)
class Reset(MatchView):
    def post(self, request: Request, **address: Any) -> Response:
        """Put the match back to unplayed."""
        results.reset_match(self.match(), by=self.actor, **self.read(SeenSerializer))
        return self.answer()


@extend_schema(tags=["matches"], request=SeenSerializer)
class Confirm(MatchView):
    def post(self, request: Request, **address: Any) -> Response:
        """Confirm the result, disputed or not."""
        results.confirm_result(self.match(), by=self.actor, **self.read(SeenSerializer))
        return self.answer()
