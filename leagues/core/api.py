"""What every league view of the API shares: finding the club, and who may do what in it."""

from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any

from django.http import Http404
from django.http.request import RawPostDataException
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS, AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from leagues.core.access import may_read, role_in, write_lock
from leagues.core.fields import check_day
from leagues.core.refusals import MatchChanged
from leagues.models import Club, Competition, Stage
from pitchleague.accounts.models import User
from pitchleague.plumbing.errors import ApiError
from scoring.actors import Actor


class DayField(serializers.DateField):
    def to_internal_value(self, value: Any) -> date:
        day = super().to_internal_value(value)
        check_day(day)
        return day


class ClubView(GenericAPIView[Any]):
    """Whoever may read the club may GET. Only its organisers may do anything else."""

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

    @property
    def organises(self) -> bool:
        return bool(role_in(self.club, self.request))

    @property
    def actor(self) -> Actor:
        assert isinstance(self.request.user, User)
        return Actor.of(self.request.user)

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
        setattr(self, method, lock(getattr(self, method)))

    def check_permissions(self, request: Request) -> None:
        if not may_read(self.club, request):
            raise Http404
        if request.method not in SAFE_METHODS:
            self.require_organiser()

    def require_organiser(self) -> None:
        if not self.organises:
            self.permission_denied(self.request, "Only this club's organisers can do that.")

    def read(self, shape: type[BaseSerializer[Any]], **options: Any) -> dict[str, Any]:
        """The request's body, checked against the shape."""
        serializer = shape(data=self.request.data, **options)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, MatchChanged):
            exc = ApiError("conflict", str(exc), status=409)
        return super().handle_exception(exc)


class FileView(ClubView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address names the format, so `Accept: text/csv` is no reason to refuse."""
        return super().perform_content_negotiation(request, force=True)
