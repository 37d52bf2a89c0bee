"""Matches and their results."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from leagues.core.api import Body, ClubView, DayField, operation
from leagues.core.refusals import NeedsReset
from leagues.matches.queries import ORDER_OF_PLAY, ListedMatch, list_matches, listed_match
from leagues.matches.seen import check_match, check_sides, seen_text
from leagues.matches.services import results
from leagues.matches.services.matches import games_of
from leagues.matches.services.whole_match import (
    MOST_GAMES,
    TypedGame,
    enter_games_won,
    enter_match,
    places_of,
)
from leagues.matches.slips import own_rules
from leagues.models import Match, MatchGame, MatchSide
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
    scored = serializers.BooleanField(
        help_text="False if only the winner was recorded. `points` are then zeros."
    )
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
    own_rules = serializers.SerializerMethodField(help_text="Null if it plays by its stage's.")
    seen = serializers.SerializerMethodField(help_text="Send it back, as it is, with an action.")

    def get_own_rules(self, match: ListedMatch) -> dict[str, Any] | None:
        return rules.as_json() if (rules := own_rules(match)) else None

    def get_seen(self, match: ListedMatch) -> str:
        return seen_text(match)


class SeenSerializer(serializers.Serializer[Any]):
    seen = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="The match's `seen`. If its sides or result have changed since, the answer is "
        "a 409 and nothing is saved.",
    )


class TypedGameSerializer(serializers.Serializer[Any]):
    totals = serializers.ListField(
        child=serializers.IntegerField(),
        min_length=2,
        max_length=9,
        required=False,
        allow_null=True,
        help_text="Leave it out to record only the `winner`.",
    )
    winner = serializers.IntegerField(
        min_value=0,
        required=False,
        allow_null=True,
        help_text="A side, from 0, when it is not the highest total. A correction that leaves it "
        "out keeps such a winner, if the rules allow.",
    )
    time = serializers.BooleanField(default=False, help_text="Whether time was called.")
    overrule_note = serializers.CharField(
        max_length=200,
        required=False,
        help_text="Accepts a score that the rules cannot reach. Everyone can read it on the sheet.",
    )


class FinalScoreSerializer(SeenSerializer, TypedGameSerializer):
    game = serializers.UUIDField(required=False, help_text="To correct; otherwise the next game.")
    games = serializers.ListField(
        child=TypedGameSerializer(),
        min_length=1,
        max_length=MOST_GAMES,
        required=False,
        help_text="The whole match, in the order of play, in place of what it had.",
    )
    games_won = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MOST_GAMES),
        min_length=2,
        max_length=9,
        required=False,
        help_text="The whole match, as the games that each side won.",
    )
    reset_later = serializers.BooleanField(
        default=False,
        help_text="Reset the later matches of a bracket that this result would give other sides. "
        "Without it, such a result is refused with a message that names them.",
    )

    def validate(self, body: Body) -> Body:
        one_game = any(body.get(name) is not None for name in ("totals", "winner", "game"))
        if one_game + ("games" in body) + ("games_won" in body) != 1:
            raise serializers.ValidationError(
                {"totals": "Give one game’s `totals` or `winner`, or `games`, or `games_won`."}
            )
        return body


class ForfeitSerializer(SeenSerializer):
    sides = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=8), allow_empty=False
    )


class PostponementSerializer(SeenSerializer):
    date = DayField(help_text="It stays in its round, and is played on this day.")


class MatchFilter(django_filters.FilterSet):  # type: ignore[misc]
    stage = django_filters.NumberFilter("stage__number")
    round = django_filters.NumberFilter("round__number")
    date = django_filters.DateFilter("night__date")
    entry = django_filters.NumberFilter("sides__entries__number")
    status = django_filters.ChoiceFilter(choices=Match.Status.choices)


@extend_schema(tags=["matches"])
class Matches(ClubView, ListAPIView[Match]):
    """The schedule with its results, in the order of play."""

    serializer_class = MatchSerializer
    queryset = Match.objects.none()
    filterset_class = MatchFilter

    def get_queryset(self) -> QuerySet[Match]:
        return Match.objects.filter(stage__competition=self.competition).order_by(*ORDER_OF_PLAY)

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        ids = super().paginate_queryset(queryset.values_list("pk", flat=True))
        return list_matches(Match.objects.filter(pk__in=ids or ()))


@extend_schema(tags=["matches"])
class OneMatch(ClubView):
    @operation(gives=MatchSerializer)
    def get(self) -> ListedMatch:
        """One match. Each action on it answers with the same, as it then stands."""
        return listed_match(self.match)

    @operation(takes=PostponementSerializer, gives=MatchSerializer)
    def patch(self, body: Body) -> ListedMatch:
        """Postpone the match, or bring it forward."""
        if day := body.get("date"):
            results.postpone_match(self.match, day, by=self.actor, seen=body.get("seen", ""))
        return listed_match(self.match)


@extend_schema(tags=["matches"])
class StartGames(ClubView):
    @operation(takes=SeenSerializer, gives=MatchSerializer)
    def post(self, body: Body) -> ListedMatch:
        """Start the match's next game, unless one is under way, to score it hand by hand."""
        check_sides(self.match, **body)
        results.open_games(self.match)
        return listed_match(self.match)


@extend_schema(tags=["matches"])
class Score(ClubView):
    @operation(takes=FinalScoreSerializer, gives=MatchSerializer)
    def post(self, body: Body) -> ListedMatch:
        """Give or correct one game's final score, or the whole match."""
        try:
            self._save(body)
        except NeedsReset as needed:
            if not body["reset_later"]:
                raise Refusal(f"{needed.what} To do that, send `reset_later: true`.") from None
            with results.resetting(
                self.competition, dict.fromkeys(needed.matches, ""), by=self.actor
            ):
                self._save(body)
        return listed_match(self.match)

    def _save(self, body: Body) -> None:
        match, by, seen = self.match, self.actor, body["seen"]
        if "games_won" in body:
            enter_games_won(match, body["games_won"], by=by, seen=seen)
        elif "games" in body:
            # The order of games won is a guess, so only a game with a score keeps its winner.
            scored = (link for link in games_of(match) if link.game.scored)
            played = {(link.board, link.number): link for link in scored}
            links = map(played.get, places_of(match, len(body["games"])))
            enter_match(match, list(map(_typed, body["games"], links)), by=by, seen=seen)
        else:
            link = None
            if game := body.get("game"):
                link = match.games.filter(game=game, detached=False).first()
                if link is None:
                    check_match(match, seen)
                    raise Refusal(f"{game} is not a game of this match.")
            results.enter_score(match, link=link, by=by, seen=seen, **vars(_typed(body, link)))


def _typed(game: Body, replaces: MatchGame | None) -> TypedGame:
    totals, winner = game.get("totals") or (), game.get("winner")
    if winner is None and totals and replaces:
        winner = results.winner_kept(replaces.game, totals, time=game["time"])
    return TypedGame(totals, winner, game["time"], game.get("overrule_note", ""))


@extend_schema(tags=["matches"])
class Forfeit(ClubView):
    @operation(takes=ForfeitSerializer, gives=MatchSerializer)
    def post(self, body: Body) -> ListedMatch:
        """Record that these sides, counted from 0, did not play."""
        results.forfeit(self.match, body["sides"], by=self.actor, seen=body["seen"])
        return listed_match(self.match)


@extend_schema(tags=["matches"])
class Reset(ClubView):
    @operation(takes=SeenSerializer, gives=MatchSerializer)
    def post(self, body: Body) -> ListedMatch:
        """Put the match back to unplayed."""
        results.reset_match(self.match, by=self.actor, **body)
        return listed_match(self.match)


@extend_schema(tags=["matches"])
class Confirm(ClubView):
    @operation(takes=SeenSerializer, gives=MatchSerializer)
    def post(self, body: Body) -> ListedMatch:
        """Confirm the result, disputed or not."""
        results.confirm_result(self.match, by=self.actor, **body)
        return listed_match(self.match)
