"""Anyone may sign up, and withdraw with their key. The rest is only for organisers."""

from functools import cached_property
from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.core.access import locks_for_itself, may_read
from leagues.core.api import Body, ClubView, operation
from leagues.limits import NAME_LENGTH
from leagues.models import SignUp
from leagues.sign_ups import services
from leagues.sign_ups.placing import THE_FORM
from leagues.sign_ups.queries import ClubNames, ListedSignUp, SignUpList, sign_up_with
from leagues.sign_ups.telling import message_to
from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.links import public_link
from scoring.engine import Refusal


class SignUpNamesSerializer(serializers.Serializer[Any]):
    players = serializers.ListField(child=serializers.CharField(max_length=NAME_LENGTH))
    team_name = serializers.CharField(max_length=NAME_LENGTH, allow_blank=True, required=False)


class NewSignUpSerializer(SignUpNamesSerializer):
    email = serializers.EmailField(max_length=254, allow_blank=True, required=False)
    phone = serializers.CharField(max_length=40, allow_blank=True, required=False)


class SignUpPartnerSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(max_length=32, help_text="Of the other single.")


class SignUpReceiptSerializer(serializers.Serializer[Any]):
    state = serializers.CharField(help_text="in, waiting or, later, withdrawn.")
    key = serializers.CharField(source="sign_up.key")


class SignUpSerializer(SignUpReceiptSerializer):
    players = serializers.ListField(source="sign_up.people.all", child=serializers.CharField())
    team_name = serializers.CharField(source="sign_up.team_name")
    email = serializers.CharField(source="sign_up.email")
    phone = serializers.CharField(source="sign_up.phone")
    created_at = serializers.DateTimeField(source="sign_up.created_at")
    position = serializers.IntegerField(allow_null=True, help_text="On the waiting list.")
    entries = serializers.SerializerMethodField(help_text="Their numbers. None while it is held.")
    wants_partner = serializers.BooleanField()
    asks_to_leave = serializers.BooleanField()
    lookalikes = serializers.SerializerMethodField(help_text="The club's names, by typed name.")
    to_tell = serializers.SerializerMethodField(help_text="News that no email carries, or empty.")

    def get_entries(self, listed: ListedSignUp) -> list[int]:
        return [entry.number for entry in listed.entries]

    def get_lookalikes(self, listed: ListedSignUp) -> dict[str, list[str]]:
        return self._known.doubts(listed.sign_up) if listed.is_held else {}

    @cached_property
    def _known(self) -> ClubNames:
        return ClubNames(self.context["view"].club)

    def get_to_tell(self, listed: ListedSignUp) -> str:
        link = public_link(self.context["view"].request, listed.sign_up.get_absolute_url())
        return message_to(listed, link).text if listed.to_tell else ""


@extend_schema(tags=["sign-ups"])
@locks_for_itself
class SignUps(ClubView, ListAPIView[Any]):
    serializer_class = SignUpSerializer
    queryset = SignUp.objects.none()
    filter_backends = []

    def check_permissions(self, request: Request) -> None:
        if not may_read(self.club, request):
            raise Http404
        if request.method == "POST":
            services.check_open(self.competition)
        else:
            self.require_organiser()

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, services.Closed):
            exc = ApiError("sign_up_closed", str(exc), status=403)
        return super().handle_exception(exc)

    def get_queryset(self) -> Any:
        return SignUpList(self.competition).all

    @operation(takes=NewSignUpSerializer, gives=SignUpReceiptSerializer, status=201)
    def post(self, body: Body) -> ListedSignUp:
        """Take a place, or join the waiting list. It needs no account."""
        services.SIGN_UPS.spend(self.request)
        new = services.sign_up(self.competition, sees_the_club=True, **body)
        return SignUpList(self.competition).of(new)


@extend_schema(tags=["sign-ups"])
@locks_for_itself
class OneSignUp(ClubView):
    def check_permissions(self, request: Request) -> None:
        """The key is enough."""

    @extend_schema(request=None, responses={202: None, 204: None})
    def delete(self, request: Request, club: str, competition: str, key: str) -> Response:
        """Withdraw. After the draw it is a 202, and an organiser is asked to do it."""
        own = sign_up_with(club, competition, key)
        try:
            services.withdraw_sign_up(own, by=self.actor if self.organises else THE_FORM)
        except Refusal:
            if self.organises:
                raise
            raise Refusal(services.NOT_BY_LINK) from None
        return Response(status=202 if SignUpList(own.competition).of(own).asks_to_leave else 204)


@extend_schema(tags=["sign-ups"])
class SignUpAction(ClubView):
    def found(self, key: str) -> SignUp:
        return sign_up_with(*self.competition.address, key)

    def listed(self, key: str) -> ListedSignUp:
        return SignUpList(self.competition).of(self.found(key))


class Place(SignUpAction):
    @operation(gives=SignUpSerializer)
    def post(self, key: str) -> ListedSignUp:
        """Let them in from the waiting list, whatever the places and the closing time."""
        services.let_in(self.found(key), by=self.actor)
        return self.listed(key)


class Names(SignUpAction):
    @operation(takes=SignUpNamesSerializer, gives=SignUpSerializer)
    def post(self, body: Body, key: str) -> ListedSignUp:
        """Say who each name is. One that the club has means that player, and any other is new."""
        services.settle(self.found(key), by=self.actor, **body)
        return self.listed(key)


class Partner(SignUpAction):
    @operation(takes=SignUpPartnerSerializer, gives=SignUpSerializer)
    def post(self, body: Body, key: str) -> ListedSignUp:
        """Enter two singles as a pair."""
        services.pair(self.found(key), self.found(body["key"]), by=self.actor)
        return self.listed(key)


class SeenTo(SignUpAction):
    @operation(gives=SignUpSerializer)
    def post(self, key: str) -> ListedSignUp:
        """Clear `to_tell` and `asks_to_leave`."""
        services.mark_seen_to(self.found(key), by=self.actor)
        return self.listed(key)


class Deletion(SignUpAction):
    @operation(status=204)
    def post(self, key: str) -> None:
        """Delete it, with its contact details. An entry that it has become stays."""
        services.delete_sign_up(self.found(key), by=self.actor)
