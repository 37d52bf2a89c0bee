"""What the import API takes and gives."""

from typing import Any

from rest_framework import serializers

from leagues.imports.cells import column_letter
from leagues.imports.choices import Choices, Kind, read_meanings, read_same
from leagues.imports.dates import Order
from leagues.imports.report import Effect
from leagues.models import Import
from leagues.services.importing.runs import Outcome, summary
from scoring.engine import PRESETS


def _many(child: serializers.Field[Any, Any, Any, Any], help_text: str) -> serializers.ListField:
    return serializers.ListField(child=child, required=False, help_text=help_text)


class FileSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(list(map(str, Kind)))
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
    dry_run = serializers.BooleanField(default=False)
    previewed = serializers.CharField(required=False, help_text="The `digest` of a dry run.")
    sheet = serializers.CharField(required=False)
    columns = _many(serializers.CharField(), "What columns hold, as in `C=score 1`.")
    dates = serializers.ChoiceField(list(map(str, Order)), required=False)
    year = serializers.IntegerField(required=False, min_value=1900, max_value=2199)
    date = serializers.DateField(required=False, help_text="Of undated results, or of week 1.")
    same = _many(serializers.CharField(), "Two names of one person, as in `Bob S.=Bob Smith`.")
    accept = _many(serializers.IntegerField(), "Rows whose odd scores are to be saved.")
    accept_all = serializers.BooleanField(default=False)
    leave_out = _many(serializers.IntegerField(), "Rows that are not to be imported.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("file" in attrs) == ("text" in attrs):
            raise serializers.ValidationError("Send `file` or `text`: one of the two.")
        return attrs


def content_of(sent: dict[str, Any]) -> tuple[str, bytes]:
    if "file" in sent:
        return sent["file"].name, sent["file"].read()
    return "pasted text", sent["text"].encode()


def choices_of(sent: dict[str, Any]) -> Choices:
    return Choices(
        Kind(sent["kind"]),
        sheet=sent.get("sheet", ""),
        meanings=read_meanings(sent.get("columns", [])),
        order=Order(sent["dates"]) if sent.get("dates") else None,
        year=sent.get("year"),
        night=sent.get("date"),
        same=read_same(sent.get("same", [])),
        accepted=frozenset(sent.get("accept", [])),
        accept_all=sent["accept_all"],
        left_out=frozenset(sent.get("leave_out", [])),
    )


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


def _texts(source: str, **extra: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(allow_blank=True), source=source, **extra
    )


class OutcomeSerializer(serializers.Serializer[Outcome]):
    saved = ImportSerializer(allow_null=True)
    summary = serializers.SerializerMethodField()
    digest = serializers.CharField(source="report.digest")
    objections = _texts("report.objections", help_text="What stands in the way of saving.")
    notes = _texts("report.notes")
    sheets = _texts("report.reading.sheets")
    columns = serializers.SerializerMethodField(help_text="Each recognised column, by its letter.")
    new_players = _texts("report.new_players")
    new_entries = _texts("report.new_entries")
    lookalikes = LookalikeSerializer(source="report.doubts", many=True)
    rows = ImportedRowSerializer(source="report.lines", many=True)

    def get_summary(self, outcome: Outcome) -> str:
        return summary(outcome.report)

    def get_columns(self, outcome: Outcome) -> dict[str, str]:
        meanings = enumerate(outcome.report.reading.layout.meanings)
        return {column_letter(x): meaning for x, meaning in meanings if meaning}
