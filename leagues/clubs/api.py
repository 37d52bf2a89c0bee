"""Clubs, and their players, partnerships and house rules."""

from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, mixins, serializers, status
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.clubs.services.clubs import create_club, set_listed, update_club
from leagues.clubs.services.erasing import UndecidedMatches, erase_player, matches_to_decide
from leagues.clubs.services.house_rules import add_house_rules
from leagues.clubs.services.players import add_to_club, find_or_add_partnerships, update_player
from leagues.core.access import role_in
from leagues.core.api import ClubView
from leagues.core.rosters import Roster
from leagues.limits import NAME_LENGTH
from leagues.models import Club, HouseRules, Membership, Partnership, Player
from pitchleague.accounts.models import User
from pitchleague.plumbing.errors import ApiError
from scoring.engine import resolve_rules


def require_owner(view: ClubView) -> None:
    if role_in(view.club, view.request) != Membership.Role.OWNER:
        view.permission_denied(view.request, "Only the club's owner can do that.")


class ClubSerializer(serializers.ModelSerializer[Club]):
    slug = serializers.SlugField(
        required=False, max_length=50, help_text="Made from the name if left out. Never changes."
    )

    class Meta:
        model = Club
        fields = ["slug", "name", "time_zone", "visibility", "listed"]
        extra_kwargs = {
            "listed": {
                "help_text": "Whether a public club is in lists and open to search engines. "
                "Only its owner can change it."
            }
        }


class PlayerSerializer(serializers.ModelSerializer[Player]):
    """`email` and `phone` are shown to the club's organisers alone."""

    class Meta:
        model = Player
        fields = ["id", "name", "retired", "email", "phone"]

    def to_representation(self, instance: Player) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if not self.context["view"].organises:
            del shown["email"], shown["phone"]
        return shown


class NamesSerializer(serializers.Serializer[Any]):
    names = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH),
        allow_empty=False,
        help_text="A name that the club already has is found, not added again.",
    )


class AddedPlayersSerializer(serializers.Serializer[Any]):
    players = PlayerSerializer(many=True)


class PairSerializer(serializers.Serializer[Any]):
    names = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH), min_length=2, max_length=2
    )


class PartnershipSerializer(serializers.ModelSerializer[Partnership]):
    name = serializers.CharField()

    class Meta:
        model = Partnership
        fields = ["id", "name", "first", "second"]


class HouseRulesSerializer(serializers.ModelSerializer[HouseRules]):
    preset = serializers.CharField(help_text="The key of the preset that they start from.")
    options = serializers.DictField(
        write_only=True, required=False, help_text="The fields that differ from the preset's."
    )

    class Meta:
        model = HouseRules
        fields = ["id", "name", "preset", "options", "rules"]
        read_only_fields = ["rules"]


@extend_schema(tags=["clubs"])
class Clubs(generics.ListAPIView[Club]):
    serializer_class = ClubSerializer
    permission_classes = [IsAuthenticatedOrReadOnly]

    def get_queryset(self) -> QuerySet[Club]:
        visible = Q(visibility=Club.Visibility.PUBLIC, listed=True)
        if self.request.user.is_authenticated:
            visible |= Q(memberships__user=self.request.user)
        return Club.objects.filter(visible).distinct()

    @extend_schema(responses={201: ClubSerializer})
    def post(self, request: Request) -> Response:
        """Start a club, as its owner."""
        assert isinstance(request.user, User)
        body = ClubSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        club = create_club(owner=request.user, **body.validated_data)
        return Response(ClubSerializer(club).data, status.HTTP_201_CREATED)


@extend_schema(tags=["clubs"])
class OneClub(ClubView):
    serializer_class = ClubSerializer

    def get(self, request: Request, club: str) -> Response:
        return Response(ClubSerializer(self.club).data)

    def patch(self, request: Request, club: str) -> Response:
        given = {**vars(self.club), **self.read(ClubSerializer, partial=True)}
        changes = {field: given[field] for field in ("name", "time_zone", "visibility")}
        if given["listed"] != self.club.listed:
            require_owner(self)
            set_listed(self.club, given["listed"], by=self.actor)
        update_club(self.club, by=self.actor, **changes)
        return self.get(request, club)


@extend_schema(tags=["players"])
class Players(mixins.ListModelMixin, ClubView):
    serializer_class = PlayerSerializer
    queryset = Player.objects.none()
    filterset_fields = ["name", "retired"]

    def get_queryset(self) -> QuerySet[Player]:
        return Player.objects.filter(club__slug=self.kwargs.get("club"))

    def get(self, request: Request, club: str) -> Response:
        return self.list(request)

    @extend_schema(request=NamesSerializer, responses={201: AddedPlayersSerializer})
    def post(self, request: Request, club: str) -> Response:
        rosters = [Roster((name,)) for name in self.read(NamesSerializer)["names"]]
        players = add_to_club(self.club, rosters, by=self.actor)
        shown = self.get_serializer(players, many=True).data
        return Response({"players": shown}, status.HTTP_201_CREATED)


@extend_schema(tags=["players"])
class OnePlayer(ClubView):
    serializer_class = PlayerSerializer

    def get(self, request: Request, club: str, player: int) -> Response:
        return Response(self.get_serializer(get_object_or_404(self.club.players, pk=player)).data)

    def patch(self, request: Request, club: str, player: int) -> Response:
        found = get_object_or_404(self.club.players, pk=player)
        given = {**vars(found), **self.read(PlayerSerializer, partial=True)}
        changes = {field: given[field] for field in ("name", "email", "phone", "retired")}
        update_player(found, by=self.actor, **changes)
        return Response(self.get_serializer(found).data)


@extend_schema(tags=["players"])
class Partnerships(mixins.ListModelMixin, ClubView):
    serializer_class = PartnershipSerializer

    def get_queryset(self) -> QuerySet[Partnership]:
        pairs = Partnership.objects.filter(club__slug=self.kwargs.get("club"))
        return pairs.select_related("first", "second")

    def get(self, request: Request, club: str) -> Response:
        return self.list(request)

    @extend_schema(request=PairSerializer, responses={201: PartnershipSerializer})
    def post(self, request: Request, club: str) -> Response:
        """Pair two players by name, adding either if they are new."""
        roster = Roster(tuple(self.read(PairSerializer)["names"]))
        one, other = add_to_club(self.club, [roster], by=self.actor)
        [pair] = find_or_add_partnerships(self.club, [(one, other)])
        return Response(PartnershipSerializer(pair).data, status.HTTP_201_CREATED)


@extend_schema(tags=["clubs"])
class SavedRules(mixins.ListModelMixin, ClubView):
    serializer_class = HouseRulesSerializer

    def get_queryset(self) -> QuerySet[HouseRules]:
        return HouseRules.objects.filter(club__slug=self.kwargs.get("club"))

    def get(self, request: Request, club: str) -> Response:
        return self.list(request)

    @extend_schema(responses={201: HouseRulesSerializer})
    def post(self, request: Request, club: str) -> Response:
        given = self.read(HouseRulesSerializer)
        rules = resolve_rules(given["preset"], given.get("options"))
        saved = add_house_rules(
            self.club, given["name"], rules, preset=given["preset"], by=self.actor
        )
        return Response(HouseRulesSerializer(saved).data, status.HTTP_201_CREATED)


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
        except UndecidedMatches as refusal:
            raise ApiError("conflict", str(refusal), status=409) from None
        return Response(PlayerSerializer(found, context={"view": self}).data)
