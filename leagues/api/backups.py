"""A club's backup, out and in."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from leagues.api.base import FileView
from leagues.api.clubs import ClubSerializer
from leagues.services.club.backups import AlreadyHere, restore_upload
from leagues.views.backups import backup_of
from pitchleague.accounts.models import User
from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.limits import accepts_uploads


class RestoreSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    replace = serializers.BooleanField(default=False, help_text="Overwrite your own copy of it.")


@extend_schema(tags=["files"], responses={(200, "application/zip"): OpenApiTypes.BINARY})
class Backup(FileView):
    def get(self, request: Request, club: str) -> FileResponse:
        """The club's archive. For organisers only: it holds contact details, money and keys."""
        self.require_organiser()
        return backup_of(self.club)


@accepts_uploads
@extend_schema(tags=["files"], request=RestoreSerializer, responses={201: ClubSerializer})
class Restore(APIView):
    parser_classes = [MultiPartParser]

    def post(self, request: Request) -> Response:
        """Restore a club's archive, as its owner."""
        assert isinstance(request.user, User)
        body = RestoreSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        try:
            club = restore_upload(owner=request.user, **body.validated_data)
        except AlreadyHere as problem:
            raise ApiError(
                "conflict", f"{problem} Send `replace` to overwrite.", status=409
            ) from None
        return Response(ClubSerializer(club).data, status.HTTP_201_CREATED)
