"""Starting a competition's knockout, and fetching its bracket as a file."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from leagues.core.api import Body, ClubView, FileView, operation, validated
from leagues.knockouts import services
from leagues.knockouts.consolation.queries import usual_takes
from leagues.knockouts.exports.downloads import CONTENT_TYPES, PAPERS
from leagues.knockouts.qualifying import TieUndecided
from leagues.knockouts.queries import KnockoutSettings, field_of, settings_of
from leagues.knockouts.views import bracket_file
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.matches.services.table_queue import set_table_count
from leagues.models import Stage
from pitchleague.plumbing.errors import ApiError
from scoring.engine import Refusal


def _count(least: int, most: int = ENTRIES_IN_A_COMPETITION) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=most, required=False)


class BracketQuery(serializers.Serializer[Any]):
    paper = serializers.ChoiceField(PAPERS, default="letter", help_text="For a PDF.")
    blank = serializers.BooleanField(default=False, help_text="Leave out names and results.")


class BracketStartSerializer(serializers.Serializer[Any]):
    double = serializers.BooleanField(required=False, help_text="Double elimination.")
    third_place = serializers.BooleanField(required=False)
    second_final = serializers.BooleanField(required=False)
    final_games = _count(1)
    final_target = _count(1)
    consolation = serializers.BooleanField(
        required=False,
        help_text="A second bracket: for those who miss the cut if at least two do, and "
        "otherwise for those who lose their first match. `PATCH consolation/` chooses which.",
    )
    qualifiers = _count(2)
    half_winners = serializers.BooleanField(
        required=False, help_text="The winners of the season's two halves are the top seeds."
    )
    tables = _count(1)
    seeds = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        max_length=ENTRIES_IN_A_COMPETITION,
        help_text="Entry numbers, best first.",
    )


class StartedBracketSerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField()
    seeds = serializers.ListField(child=serializers.IntegerField())


@extend_schema(tags=["brackets"])
class StartBracket(ClubView):
    @operation(takes=BracketStartSerializer, gives=StartedBracketSerializer, status=201)
    def post(self, body: Body) -> Body:
        """Start the knockout. A season that has none is given playoffs."""
        double, numbers = body.pop("double", None), body.pop("seeds", None)
        consolation = body.pop("consolation", None)
        if consolation is False:
            body["consolation"] = None
        stage = services.add_playoffs(self.competition, by=self.actor)
        if stage.status != Stage.Status.PLANNED:
            raise ApiError("conflict", f"{stage} has already started.", status=409)
        if tables := body.pop("tables", None):
            set_table_count(self.competition, tables, by=self.actor)
        settings = KnockoutSettings.model_validate(dict(settings_of(stage)) | body)
        services.set_knockout(stage, settings, double=double, by=self.actor)
        if numbers is not None:
            services.set_seeds(stage, self.numbered(numbers), by=self.actor)
        if consolation and not settings.consolation:
            settings = settings.model_copy(update={"consolation": usual_takes(stage)})
            services.set_knockout(stage, settings, by=self.actor)
        try:
            services.start_bracket(stage, by=self.actor)
        except TieUndecided as tie:
            raise ApiError("conflict", str(tie), status=409) from None
        return {"stage": stage.number, "seeds": [entry.number for entry in field_of(stage)]}


@extend_schema(tags=["brackets"])
class BracketFile(FileView):
    @extend_schema(
        operation_id="bracket_file",
        parameters=[
            BracketQuery,
            OpenApiParameter("file_format", str, "path", enum=list(CONTENT_TYPES)),
        ],
        responses={
            (200, kind.partition(";")[0]): (
                OpenApiTypes.OBJECT if name == "json" else OpenApiTypes.BINARY
            )
            for name, kind in CONTENT_TYPES.items()
        },
    )
    def get(self, request: Request, file_format: str, **address: str) -> HttpResponse:
        """The knockout as a picture, a printable, a list of matches or brackets-manager's data."""
        query = validated(BracketQuery, request.query_params)
        try:
            return bracket_file(self.competition, file_format, **query)
        except Refusal as refusal:
            raise ApiError("not_found", str(refusal), status=404) from None
