"""The API for imports and exports."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import QuerySet, TextChoices
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.mixins import ListModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from leagues.core.access import locks_for_itself
from leagues.core.api import ClubView, FileView, operation, validated
from leagues.files.exports import downloads
from leagues.files.exports.downloads import FORMATS, OF_A_CLUB, TABLE_FORMATS
from leagues.files.forms import name_and_content
from leagues.files.reading.choices import Choices, FirstScore, Kind, Missing, Rows, Scores, Zeros
from leagues.files.reading.values import Order
from leagues.files.services.importing import import_file
from leagues.files.services.planning import MOST_MEETINGS, Destination
from leagues.files.services.report import Effect, Report
from leagues.files.services.undoing import undo_import
from leagues.knockouts.exports.downloads import CONTENT_TYPES
from leagues.models import Import
from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.limits import accepts_uploads
from pitchleague.plumbing.parsers import StorableJSONParser
from pitchleague.plumbing.throttles import RateLimit
from scoring.engine import PRESETS

Get = TypeVar("Get", bound=Callable[..., Any])

TAGS = ["files"]
OBJECTIONS_SHOWN = 100
# An export can take a second of work, and needs no account.
PUBLIC_EXPORTS = RateLimit("public-exports", tries=300, seconds=60)


def _many(child: serializers.Field[Any, Any, Any, Any], help_text: str) -> serializers.ListField:
    return serializers.ListField(child=child, required=False, help_text=help_text)


def _one_of(answers: type[TextChoices], help_text: str) -> serializers.ChoiceField:
    return serializers.ChoiceField(answers.values, required=False, help_text=help_text)


class FileSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Kind.values)
    file = serializers.FileField(required=False, help_text="CSV, TSV, XLSX, ODS or exported JSON.")
    text = serializers.CharField(
        required=False, trim_whitespace=False, help_text="The cells as text, in place of `file`."
    )
    competition = serializers.SlugField(
        required=False, help_text="Made if it is new. Without it, a roster goes to the club alone."
    )
    rules = serializers.ChoiceField(list(PRESETS), required=False, help_text="If it is new.")
    target = serializers.IntegerField(required=False, min_value=1, help_text="If it is new.")
    rank_players = serializers.BooleanField(default=False, help_text="If it is new.")
    meetings = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_MEETINGS,
        help_text="If it is new: make it a league, drawn so that every two meet this often.",
    )
    dry_run = serializers.BooleanField(default=False)
    previewed = serializers.CharField(required=False, help_text="The `digest` of a dry run.")
    sheet = serializers.CharField(required=False)
    columns = _many(serializers.CharField(), "What columns hold, as in `C=score 1`.")
    headings = serializers.IntegerField(
        required=False, min_value=0, help_text="The row that has the headings, or 0 for none."
    )
    scores = _one_of(Scores, "What a score such as 2-1 counts.")
    rows = _one_of(Rows, "Two rows to a game, or a total in each.")
    first_score = _one_of(FirstScore, "Whose score is first in 12-11.")
    zeros = _one_of(Zeros, "What a 0 among weekly totals means.")
    dates = _one_of(Order, "How to read 01/02/2025.")
    year = serializers.IntegerField(required=False, min_value=1900, max_value=2199)
    date = serializers.DateField(required=False, help_text="Of undated results, or of week 1.")
    same = _many(serializers.CharField(), "Two names of one person, as in `Bob S.=Bob Smith`.")
    accept = _many(serializers.IntegerField(), "Rows whose odd scores are to be saved.")
    accept_all = serializers.BooleanField(default=False)
    leave_out = _many(serializers.IntegerField(), "Rows that are not to be imported.")
    missing = _one_of(Missing, "For the results listed as `missing`.")
    prefer_file = serializers.BooleanField(
        default=False, help_text="Replace scores that were corrected here, and move matches."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("file" in attrs) == ("text" in attrs):
            raise serializers.ValidationError("Send `file` or `text`: one of the two.")
        return attrs


class ImportSerializer(serializers.ModelSerializer[Import]):
    competition = serializers.CharField(source="competition.slug", allow_null=True)

    class Meta:
        model = Import
        fields = ("id", "competition", "name", "summary", "by", "at")


class ImportedRowSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField()
    effect = serializers.ChoiceField(list(map(str, Effect)))
    text = serializers.CharField(allow_blank=True, help_text="What the row was read as.")
    remark = serializers.CharField(allow_blank=True)


class LookalikeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    others = serializers.ListField(child=serializers.CharField())
    answer = serializers.CharField(allow_blank=True, help_text="Empty for someone new.")


def _texts(**extra: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(allow_blank=True), **extra)


class FirstRowSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField(source="number")
    cells = _texts(source="texts")


class OutcomeSerializer(serializers.Serializer[Report]):
    saved = ImportSerializer(allow_null=True)
    summary = serializers.CharField(read_only=True)
    digest = serializers.CharField()
    objections = _texts(help_text="What stands in the way of saving.")
    notes = _texts()
    sheets = _texts(source="reading.sheets")
    columns = serializers.DictField(
        child=serializers.CharField(),
        source="reading.layout.meanings_by_letter",
        read_only=True,
        help_text="Each recognised column, by its letter.",
    )
    first_rows = FirstRowSerializer(source="reading.first_rows", many=True)
    new_players = _texts()
    new_entries = _texts()
    missing = _texts(help_text="Results that an earlier version of the sheet had.")
    schedule_changes = serializers.CharField(allow_blank=True)
    lookalikes = LookalikeSerializer(source="doubts", many=True)
    rows = ImportedRowSerializer(source="lines", many=True)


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
        sent = validated(FileSerializer, request.data)
        (name, data), choices = name_and_content(sent), Choices.from_options(sent)
        destination = Destination.from_options(self.club, sent.get("competition", ""), sent)
        dry_run, digest = sent["dry_run"], sent.get("previewed", "")
        report = import_file(
            destination, data, choices, by=self.actor, name=name, dry_run=dry_run, previewed=digest
        )
        if not dry_run and (objections := report.objections[:OBJECTIONS_SHOWN]):
            raise ApiError("not_imported", objections[0], objections=objections)
        if not dry_run and report.differs:
            message = "This is no longer what was previewed. Do the dry run again."
            raise ApiError("preview_changed", message, status=409)
        return Response(OutcomeSerializer(report).data, 201 if report.saved else 200)


@locks_for_itself
class ImportDetail(ClubView):
    @extend_schema(tags=TAGS, summary="Undo an import")
    @operation(status=204)
    def delete(self, batch: int) -> None:
        undo_import(get_object_or_404(self.club.imports, pk=batch), by=self.actor)


def _describes_export(name: str, whats: list[str], formats: list[str]) -> Callable[[Get], Get]:
    types = sorted({downloads.content_type_of(end).partition(";")[0] for end in formats})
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
            (200, kind): OpenApiTypes.ANY if "json" in kind else OpenApiTypes.BINARY
            for kind in types
        },
    )


class ClubExport(FileView):
    @_describes_export("club", list(OF_A_CLUB), list(TABLE_FORMATS))
    def get(self, request: Request, what: str, file_format: str, **address: str) -> HttpResponse:
        scope = self.competition if "competition" in address else self.club
        if not self.organises:
            PUBLIC_EXPORTS.spend(request)
        return downloads.export(scope, what, file_format, contact=self.organises).as_response()


class CompetitionExport(ClubExport):
    @_describes_export("competition", list(FORMATS), sorted({*TABLE_FORMATS, *CONTENT_TYPES}))
    def get(self, request: Request, what: str, file_format: str, **address: str) -> HttpResponse:
        return super().get(request, what, file_format, **address)
