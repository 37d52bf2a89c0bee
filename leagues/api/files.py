"""Import and export."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import status
from rest_framework.generics import get_object_or_404
from rest_framework.mixins import ListModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.access import locks_for_itself
from leagues.api.base import ClubView, FileView
from leagues.api.import_shapes import (
    FileSerializer,
    ImportSerializer,
    OutcomeSerializer,
    choices_of,
    content_of,
)
from leagues.exports.bracket import CONTENT_TYPES
from leagues.exports.downloads import FORMATS, OF_A_CLUB, TABLE_FORMATS, export
from leagues.exports.tables import Format
from leagues.models import Import
from leagues.services.importing.destination import by_address
from leagues.services.importing.runs import Outcome, import_file, preview_file
from leagues.services.importing.undoing import undo_import
from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.limits import accepts_uploads
from pitchleague.plumbing.parsers import StorableJSONParser
from pitchleague.plumbing.throttles import RateLimit

Get = TypeVar("Get", bound=Callable[..., Any])

TAGS = ["files"]
OBJECTIONS_SHOWN = 100
# An export can take a second of work, and needs no account.
PUBLIC_EXPORTS = RateLimit("public-exports", tries=300, seconds=60)


@accepts_uploads
@locks_for_itself
class ImportList(ListModelMixin, ClubView):
    parser_classes = [MultiPartParser, StorableJSONParser]
    serializer_class = ImportSerializer
    queryset = Import.objects.none()

    def get_queryset(self) -> QuerySet[Import]:
        return self.club.imports.select_related("competition").defer("fingerprints", "made")

    @extend_schema(tags=TAGS, summary="List the club's imports, newest first")
    def get(self, request: Request, **address: str) -> Response:
        """For organisers."""
        self.require_organiser()
        return self.list(request)

    @extend_schema(
        tags=TAGS,
        summary="Import a roster or results",
        request=FileSerializer,
        responses={
            200: OpenApiResponse(OutcomeSerializer, "A dry run, or a file with nothing new."),
            201: OpenApiResponse(OutcomeSerializer, "Saved."),
        },
    )
    def post(self, request: Request, **address: str) -> Response:
        """All of the file is saved or none of it.

        A file with `objections` is refused as `not_imported`, except in a dry run. Send a dry
        run's `digest` as `previewed` to save exactly what it showed, or get a 409.
        """
        sent = self.read(FileSerializer)
        (name, data), choices = content_of(sent), choices_of(sent)
        options = {"target": sent.get("target"), "rank_players": sent["rank_players"]}
        slug, preset = sent.get("competition", ""), sent.get("rules", "")
        destination = by_address(self.club, slug, preset=preset, **options)
        if sent["dry_run"]:
            outcome = Outcome(preview_file(destination, data, choices, by=self.actor))
            return Response(OutcomeSerializer(outcome).data)
        digest = sent.get("previewed", "")
        outcome = import_file(
            destination, data, choices, name=name, by=self.actor, previewed=digest
        )
        if objections := outcome.report.objections[:OBJECTIONS_SHOWN]:
            raise ApiError("not_imported", objections[0], objections=objections)
        if outcome.differs:
            message = "This is no longer what was previewed. Do the dry run again."
            raise ApiError("preview_changed", message, status=status.HTTP_409_CONFLICT)
        code = status.HTTP_201_CREATED if outcome.saved else status.HTTP_200_OK
        return Response(OutcomeSerializer(outcome).data, code)


class ImportDetail(ClubView):
    @extend_schema(tags=TAGS, summary="Undo an import", request=None, responses={204: None})
    def delete(self, request: Request, club: str, batch: int) -> Response:
        undo_import(get_object_or_404(self.club.imports, pk=batch), by=self.actor)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _describes_export(name: str, whats: list[str], formats: list[str]) -> Callable[[Get], Get]:
    types = {(CONTENT_TYPES.get(end) or Format(end).content_type) for end in formats}
    return extend_schema(
        tags=TAGS,
        operation_id=f"export_{name}",
        summary=f"Export a file of a {name}",
        description="A roster has contact details only for the club's organisers.",
        parameters=[
            OpenApiParameter("what", str, OpenApiParameter.PATH, enum=whats),
            OpenApiParameter("file_format", str, OpenApiParameter.PATH, enum=formats),
        ],
        responses={
            (200, kind.partition(";")[0]): OpenApiTypes.ANY
            if "json" in kind
            else OpenApiTypes.BINARY
            for kind in sorted(types)
        },
    )


class ClubExport(FileView):
    @_describes_export("club", list(OF_A_CLUB), list(TABLE_FORMATS))
    def get(self, request: Request, what: str, file_format: str, **address: str) -> HttpResponse:
        scope = self.competition if "competition" in address else self.club
        if not self.organises:
            PUBLIC_EXPORTS.spend(request)
        return export(scope, what, file_format, contact=self.organises).as_response()


class CompetitionExport(ClubExport):
    @_describes_export("competition", list(FORMATS), sorted({*TABLE_FORMATS, *CONTENT_TYPES}))
    def get(self, request: Request, what: str, file_format: str, **address: str) -> HttpResponse:
        return super().get(request, what, file_format, **address)
