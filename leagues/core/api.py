"""What the API's league views share: finding the club, permissions, and bodies in and out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property, wraps
from typing import Any

from django.http import Http404
from django.http.request import RawPostDataException
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS, AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from leagues.core.access import is_owner, may_read, role_in, write_lock
from leagues.core.agreeing import NotAgreed, agreeing_to
from leagues.core.fields import check_day
from leagues.core.refusals import MatchChanged
from leagues.core.views import actor
from leagues.models import Club, Competition, Entry, Match, Stage
from pitchleague.plumbing.errors import ApiError
from scoring.actors import Actor
from scoring.engine import Refusal

Body = dict[str, Any]
Shape = type[BaseSerializer[Any]]
Method = Callable[..., Response]


def validated(shape: Shape, data: object, *, partial: bool = False) -> Body:
    serializer = shape(data=data, partial=partial)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def operation(
    *, takes: Shape | None = None, gives: Shape | None = None, status: int = 200
) -> Callable[[Callable[..., object]], Method]:
    """Names a method's serializers once, for the schema, the request and the response.

    The method gets the validated `body`, and the parts of the address that `ClubView` does not
    look up. It returns what `gives` is to serialize.
    """

    def decorate(method: Callable[..., object]) -> Method:
        @extend_schema(request=takes, responses={status: gives})
        @wraps(method)
        def respond(view: object, request: Request, **address: Any) -> Response:
            arguments = {key: address[key] for key in address.keys() - ClubView.LOOKED_UP}
            if "night" in arguments and request.method not in SAFE_METHODS:
                check_day(arguments["night"])
            if takes:
                partial = request.method == "PATCH"
                arguments["body"] = validated(takes, request.data, partial=partial)
            result = method(view, **arguments)
            return Response(gives(result, context={"view": view}).data if gives else None, status)

        return respond

    return decorate


class DayField(serializers.DateField):
    def to_internal_value(self, value: Any) -> date:
        day = super().to_internal_value(value)
        check_day(day)
        return day


class EntryNumberField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=32_000, **options)


class ClubView(GenericAPIView[Any]):
    """Whoever may read the club may GET. Only its organisers may do anything else."""

    LOOKED_UP = frozenset({"club", "competition", "stage", "match"})
    permission_classes = [AllowAny]  # The club decides, in `check_permissions`.

    @cached_property
    def club(self) -> Club:
        return get_object_or_404(Club, slug=self.kwargs["club"])

    @cached_property
    def competition(self) -> Competition:
        return get_object_or_404(self.club.competitions, slug=self.kwargs["competition"])

    @cached_property
    def stage(self) -> Stage:
        return get_object_or_404(self.competition.stages, number=self.kwargs["stage"])

    @cached_property
    def match(self) -> Match:
        return get_object_or_404(self.stage.matches, number=self.kwargs["match"])

    def entry(self, number: int) -> Entry:
        """The one in the address."""
        return get_object_or_404(self.competition.entries, number=number)

    def numbered(self, numbers: Sequence[int]) -> list[Entry]:
        """Those that a body names."""
        entries = {entry.number: entry for entry in self.competition.entries.all()}
        if unknown := set(numbers) - entries.keys():
            raise Refusal(f"Nobody in {self.competition} has the number {min(unknown)}.")
        return [entries[number] for number in numbers]

    @property
    def organises(self) -> bool:
        return bool(role_in(self.club, self.request))

    @property
    def actor(self) -> Actor:
        return actor(self.request)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Run a write's handler under the lock, so that the rows that it reads stay true."""
        super().initial(request, *args, **kwargs)
        method = str(request.method).lower()
        if request.method in SAFE_METHODS or not hasattr(self, method):
            return
        if hasattr(self, "locks_for_itself"):
            return
        with suppress(RawPostDataException):
            _ = request.body  # Read now, so that a slow client holds no lock.
        scope = self.competition if "competition" in kwargs else self.club
        lock = write_lock(request, scope, lambda: self.check_permissions(request))
        agreed = agreeing_to(request.query_params.get("agreed"))
        setattr(self, method, lock(agreed(getattr(self, method))))

    def check_permissions(self, request: Request) -> None:
        if not may_read(self.club, request):
            raise Http404
        if request.method not in SAFE_METHODS:
            self.require_organiser()

    def require_organiser(self) -> None:
        if not self.organises:
            self.permission_denied(self.request, "Only this club's organisers can do that.")

    def require_owner(self) -> None:
        if not is_owner(self.club, self.request):
            self.permission_denied(self.request, "Only the club's owner can do that.")

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, MatchChanged):
            exc = ApiError("conflict", str(exc), status=409)
        if isinstance(exc, NotAgreed):
            exc = ApiError("not_agreed", str(exc), status=409)
        return super().handle_exception(exc)


class FileView(ClubView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address names the format, so `Accept: text/csv` is no reason to refuse."""
        return super().perform_content_negotiation(request, force=True)
