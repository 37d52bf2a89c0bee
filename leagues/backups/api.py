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

from leagues.backups.services.deleting import delete_competition
from leagues.backups.services.restoring import AlreadyHere, restore_upload
from leagues.backups.views import backup_of
from leagues.clubs.api import ClubSerializer
from leagues.core.access import locks_for_itself
from leagues.core.api import Body, ClubView, FileView, operation, validated
from leagues.core.views import signed_in_user
from leagues.models import Club
from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.limits import accepts_backups
from scoring.engine import Refusal


class RestoreSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    replace = serializers.BooleanField(default=False, help_text="Overwrite your own copy of it.")


class RestoredSerializer(ClubSerializer):
    changes = serializers.SerializerMethodField(
        help_text="What replacing the club lost and brought back, in sentences."
    )

    class Meta(ClubSerializer.Meta):
        fields = [*ClubSerializer.Meta.fields, "changes"]

    def get_changes(self, club: Club) -> list[str]:
        return list(self.context["changes"])


@extend_schema(tags=["files"], responses={(200, "application/zip"): OpenApiTypes.BINARY})
class Backup(FileView):
    def get(self, request: Request, club: str) -> FileResponse:
        """The club's archive. For organisers only: it holds contact details, money and keys."""
        self.require_organiser()
        return backup_of(self.club)


class DeletionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="The competition's name, to show that it is meant.")


@locks_for_itself
@extend_schema(tags=["competitions"])
class Deletion(ClubView):
    @operation(takes=DeletionSerializer, status=204)
    def post(self, body: Body) -> None:
        """Delete the competition. The owner can bring it back from a safety copy for 30 days."""
        if body["name"] != self.competition.name:
            raise Refusal(f"To delete it, send its name: {self.competition}.")
        delete_competition(self.competition, by=self.actor)


@accepts_backups
@extend_schema(tags=["files"], request=RestoreSerializer, responses={201: RestoredSerializer})
class Restore(APIView):
    parser_classes = [MultiPartParser]

    def post(self, request: Request) -> Response:
        """Restore a club's archive, as its owner."""
        body = validated(RestoreSerializer, request.data)
        try:
            restored = restore_upload(owner=signed_in_user(request), **body)
        except AlreadyHere as refusal:
            message = " ".join([f"{refusal} Send `replace` to overwrite.", *refusal.changes])
            raise ApiError("conflict", message, status=409) from None
        shown = RestoredSerializer(restored.clubs[0], context={"changes": restored.changes})
        return Response(shown.data, status.HTTP_201_CREATED)
