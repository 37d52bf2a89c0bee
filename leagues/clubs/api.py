"""Clubs, and their players, partnerships, house rules and log."""

from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request

from leagues.clubs.services.clubs import (
    add_house_rules,
    change_house_rules,
    create_club,
    delete_house_rules,
    revoke_private_link,
    set_listed,
    update_club,
)
from leagues.clubs.services.erasing import UndecidedMatches, erase_player, matches_to_decide
from leagues.clubs.services.players import (
    add_to_club,
    find_or_add_partnerships,
    remove_player,
    update_player,
)
from leagues.core.api import Body, ClubView, operation
from leagues.core.log import read_log
from leagues.core.names import in_name_order
from leagues.core.rosters import Roster
from leagues.core.views import signed_in_user
from leagues.limits import NAME_LENGTH
from leagues.models import Change, Club, HouseRules, Partnership, Player
from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.links import public_link
from scoring.engine import resolve_rules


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


class InNameOrder(GenericAPIView[Any]):
    def filter_queryset(self, queryset: QuerySet[Any]) -> Any:
        return in_name_order(super().filter_queryset(queryset))


@extend_schema(tags=["clubs"])
class Clubs(InNameOrder, ListAPIView[Club]):
    serializer_class = ClubSerializer
    permission_classes = [IsAuthenticatedOrReadOnly]

    def get_queryset(self) -> QuerySet[Club]:
        visible = Q(visibility=Club.Visibility.PUBLIC, listed=True)
        if self.request.user.is_authenticated:
            visible |= Q(memberships__user=self.request.user)
        return Club.objects.filter(visible).distinct()

    @operation(takes=ClubSerializer, gives=ClubSerializer, status=201)
    def post(self, body: Body) -> Club:
        """Start a club, as its owner."""
        return create_club(owner=signed_in_user(self.request), **body)


@extend_schema(tags=["clubs"])
class OneClub(ClubView):
    @operation(gives=ClubSerializer)
    def get(self) -> Club:
        return self.club

    @operation(takes=ClubSerializer, gives=ClubSerializer)
    def patch(self, body: Body) -> Club:
        given = vars(self.club) | body
        changes = {field: given[field] for field in ("name", "time_zone", "visibility")}
        if given["listed"] != self.club.listed:
            self.require_owner()
            set_listed(self.club, given["listed"], by=self.actor)
        update_club(self.club, by=self.actor, **changes)
        return self.club


class PrivateLinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField()


@extend_schema(tags=["clubs"])
class PrivateLink(ClubView):
    @operation(gives=PrivateLinkSerializer)
    def post(self) -> Body:
        """Replace the private link. The old one stops working at once, in calendars too."""
        revoke_private_link(self.club, by=self.actor)
        return {
            "link": public_link(self.request, self.club.url("private-link", self.club.link_key))
        }


class HouseRulesChangeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=NAME_LENGTH)
    options = serializers.DictField(help_text="Replaces fields of the rules.")


@extend_schema(tags=["clubs"])
class OneSavedRules(ClubView):
    @operation(takes=HouseRulesChangeSerializer, gives=HouseRulesSerializer)
    def patch(self, body: Body, house_rules: int) -> HouseRules:
        """Competitions that began with these rules keep their own copy."""
        saved = get_object_or_404(self.club.house_rules, pk=house_rules)
        rules = resolve_rules(saved.rules, body.get("options"))
        change_house_rules(saved, body.get("name", saved.name), rules, by=self.actor)
        return saved

    @operation(status=204)
    def delete(self, house_rules: int) -> None:
        delete_house_rules(get_object_or_404(self.club.house_rules, pk=house_rules), by=self.actor)


@extend_schema(tags=["clubs"])
class SavedRules(InNameOrder, ClubView, ListAPIView[HouseRules]):
    serializer_class = HouseRulesSerializer

    def get_queryset(self) -> QuerySet[HouseRules]:
        return HouseRules.objects.filter(club__slug=self.kwargs.get("club"))

    @operation(takes=HouseRulesSerializer, gives=HouseRulesSerializer, status=201)
    def post(self, body: Body) -> HouseRules:
        rules = resolve_rules(body["preset"], body.get("options"))
        return add_house_rules(self.club, body["name"], rules, preset=body["preset"], by=self.actor)


@extend_schema(tags=["players"])
class Players(InNameOrder, ClubView, ListAPIView[Player]):
    serializer_class = PlayerSerializer
    filterset_fields = ["name", "retired"]

    def get_queryset(self) -> QuerySet[Player]:
        return Player.objects.filter(club__slug=self.kwargs.get("club"))

    @operation(takes=NamesSerializer, gives=AddedPlayersSerializer, status=201)
    def post(self, body: Body) -> Body:
        rosters = [Roster((name,)) for name in body["names"]]
        return {"players": add_to_club(self.club, rosters, by=self.actor)}


@extend_schema(tags=["players"])
class OnePlayer(ClubView):
    @operation(gives=PlayerSerializer)
    def get(self, player: int) -> Player:
        return get_object_or_404(self.club.players, pk=player)

    @operation(takes=PlayerSerializer, gives=PlayerSerializer)
    def patch(self, body: Body, player: int) -> Player:
        found = get_object_or_404(self.club.players, pk=player)
        given = vars(found) | body
        changes = {field: given[field] for field in ("name", "email", "phone", "retired")}
        update_player(found, by=self.actor, **changes)
        return found

    @operation(status=204)
    def delete(self, player: int) -> None:
        """Remove someone who was added by mistake, and is in no competition."""
        remove_player(get_object_or_404(self.club.players, pk=player), by=self.actor)


@extend_schema(tags=["players"])
class Partnerships(ClubView, ListAPIView[Partnership]):
    serializer_class = PartnershipSerializer

    def get_queryset(self) -> QuerySet[Partnership]:
        pairs = Partnership.objects.filter(club__slug=self.kwargs.get("club"))
        return pairs.select_related("first", "second")

    @operation(takes=PairSerializer, gives=PartnershipSerializer, status=201)
    def post(self, body: Body) -> Partnership:
        """Pair two players by name, adding either if they are new."""
        one, other = add_to_club(self.club, [Roster(tuple(body["names"]))], by=self.actor)
        return find_or_add_partnerships(self.club, [(one, other)])[0]


@extend_schema(tags=["players"])
class Erasure(ClubView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.require_owner()

    @operation(gives=NameMatchesSerializer)
    def get(self, player: int) -> Body:
        """Where the player's name or details may be in typed text."""
        return {"matches": matches_to_decide(get_object_or_404(self.club.players, pk=player))}

    @operation(takes=ErasureSerializer, gives=PlayerSerializer)
    def post(self, body: Body, player: int) -> Player:
        """Erase the player. It is a 409 unless each match's id is in `replace` or `keep`."""
        found = get_object_or_404(self.club.players, pk=player)
        try:
            erase_player(found, by=self.actor, **body)
        except UndecidedMatches as refusal:
            raise ApiError("conflict", str(refusal), status=409) from None
        return found


class ChangeSerializer(serializers.ModelSerializer[Change]):
    text = serializers.CharField(source="__str__")

    class Meta:
        model = Change
        fields = ["at", "by", "text", "before", "after"]


@extend_schema(tags=["competitions"])
class Log(ClubView, ListAPIView[Change]):
    """Every change to the competition, newest first. Only for organisers."""

    serializer_class = ChangeSerializer
    queryset = Change.objects.none()

    def get_queryset(self) -> QuerySet[Change]:
        self.require_organiser()
        return read_log(self.competition)
