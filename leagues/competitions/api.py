"""Competitions and who is entered in them."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services import competitions
from leagues.competitions.services.entries import (
    add_entries,
    rejoin,
    remove_entry,
    replace_entry,
    update_entry,
    withdraw,
)
from leagues.competitions.services.pinning import pin
from leagues.competitions.services.stages import MOST_GAMES, current_stage
from leagues.core.api import Body, ClubView, operation
from leagues.core.fields import check_day
from leagues.core.rosters import Roster
from leagues.core.writes import competition_write
from leagues.formats.deciding import Decide
from leagues.limits import ENTRIES_IN_A_COMPETITION, NAME_LENGTH
from leagues.models import Club, Competition, Entry, Stage, StageEntry
from scoring.engine import PRESETS, Rules, resolve_rules


def named_rules(club: Club, key: str, options: Body | None = None) -> tuple[Rules, str, str]:
    """The club's house rules of this name, or else a preset: its rules, name and preset key."""
    if saved := club.house_rules.filter(name=key).first():
        return resolve_rules(saved.rules, options), saved.name, saved.preset
    return resolve_rules(key, options), PRESETS[key].title, key


class StageSerializer(serializers.ModelSerializer[Stage]):
    ranking = serializers.SerializerMethodField(help_text="How its table is ranked.")

    def get_ranking(self, stage: Stage) -> dict[str, Any]:
        return stage.ranking_settings.model_dump(mode="json")

    class Meta:
        model = Stage
        fields = [
            "number",
            "name",
            "format",
            "status",
            "rules_name",
            "rules",
            "games",
            "decided_by",
            "ranking",
        ]


class ClubTimeField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        """One with no zone stays so, for the service to read on the club's clock."""
        return value

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        check_day(moment.date())
        return moment


class SignUpSettingsSerializer(serializers.Serializer[Any]):
    open = serializers.BooleanField(source="sign_up_open")
    places = serializers.IntegerField(
        source="sign_up_places",
        min_value=1,
        max_value=ENTRIES_IN_A_COMPETITION,
        allow_null=True,
        help_text="In entries: players, pairs or teams. Null is no limit.",
    )
    closes_at = ClubTimeField(
        source="sign_up_closes_at", allow_null=True, help_text="With no offset, the club's time."
    )


class CompetitionSerializer(serializers.ModelSerializer[Competition]):
    stages = StageSerializer(many=True, read_only=True)
    sign_up = SignUpSettingsSerializer(source="*", required=False)

    class Meta:
        model = Competition
        fields = [
            "slug",
            "name",
            "template",
            "entry_kind",
            "asks_confirmation",
            "archived",
            "sign_up",
            "stages",
        ]
        read_only_fields = ["slug", "template", "entry_kind"]


class RosterSerializer(serializers.Serializer[Any]):
    players = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH),
        help_text="By name. Those who are new to the club join it.",
    )
    team_name = serializers.CharField(max_length=NAME_LENGTH, allow_blank=True, default="")
    division = serializers.CharField(max_length=NAME_LENGTH, allow_blank=True, default="")

    def to_internal_value(self, data: Any) -> Roster:
        given = super().to_internal_value(data)
        return Roster(tuple(given["players"]), given["team_name"], given["division"])


class EntryChangeSerializer(serializers.Serializer[Any]):
    players = serializers.ListField(child=serializers.CharField(max_length=NAME_LENGTH))
    team_name = serializers.CharField(max_length=NAME_LENGTH, allow_blank=True)
    mends_spelling = serializers.BooleanField(help_text="Puts `team_name` in past matches too.")
    played = serializers.ListField(
        child=serializers.IntegerField(min_value=1),
        help_text="The numbers of its matches that were played before the change, and wait for a "
        "slip. By default, those on a night that is over, or in a round that play has reached.",
    )
    pinned_table = serializers.IntegerField(
        min_value=1,
        max_value=ENTRIES_IN_A_COMPETITION,
        allow_null=True,
        help_text="Seats it there in every draw from now on. Null lets it move again.",
    )


class KeepOpenSerializer(serializers.Serializer[Any]):
    keep_open = serializers.ListField(
        child=serializers.IntegerField(min_value=1),
        required=False,
        help_text="The numbers of its matches that were played and wait for a slip. By default, "
        "those on a night that is over, or in a round that play has reached.",
    )


class ReplacementSerializer(KeepOpenSerializer):
    players = serializers.ListField(child=serializers.CharField(max_length=NAME_LENGTH))
    team_name = serializers.CharField(max_length=NAME_LENGTH, allow_blank=True, default="")


class RostersSerializer(serializers.Serializer[Any]):
    entries = RosterSerializer(many=True)


class NewCompetitionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=NAME_LENGTH)
    slug = serializers.SlugField(max_length=50, required=False)
    template = serializers.ChoiceField(list(TEMPLATES))
    rules = serializers.CharField(
        default="four-point", help_text="A preset's key, or the name of the club's house rules."
    )
    options = serializers.DictField(required=False, help_text="Replaces fields of the rules.")
    entry_kind = serializers.ChoiceField(Competition.EntryKind.choices, required=False)
    format = serializers.ChoiceField(Stage.Format.choices, required=False)
    games = serializers.IntegerField(min_value=1, max_value=MOST_GAMES, required=False)
    decided_by = serializers.ChoiceField(
        [(way.value, way.label) for way in Decide],
        required=False,
        help_text="With more than one game. Left out, it is `points` in a competition of a set "
        "number of hands, and otherwise `best_of`.",
    )
    playoff_places = serializers.IntegerField(
        min_value=2,
        max_value=ENTRIES_IN_A_COMPETITION,
        required=False,
        help_text="For a league: how many make the playoffs. Left out, it has none.",
    )
    entries = RosterSerializer(many=True, required=False)


class PlaceSerializer(serializers.ModelSerializer[StageEntry]):
    stage = serializers.IntegerField(source="stage.number")
    division = serializers.CharField(source="pool", allow_blank=True)

    class Meta:
        model = StageEntry
        fields = ["stage", "division", "seed", "first_round", "withdrawn_from", "results_void"]


class RosterPlayerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class EntrySerializer(serializers.ModelSerializer[Entry]):
    players = RosterPlayerSerializer(many=True)
    places = PlaceSerializer(many=True)

    class Meta:
        model = Entry
        fields = ["number", "name", "team_name", "players", "places", "pinned_table"]


class AddedEntriesSerializer(serializers.Serializer[Any]):
    entries = EntrySerializer(many=True)


class WithdrawalSerializer(KeepOpenSerializer):
    void_results = serializers.BooleanField(default=False)


@extend_schema(tags=["competitions"])
class Competitions(ClubView, ListAPIView[Competition]):
    serializer_class = CompetitionSerializer
    queryset = Competition.objects.none()
    filterset_fields = ["archived"]

    def get_queryset(self) -> QuerySet[Competition]:
        return self.club.competitions.prefetch_related("stages")

    @operation(takes=NewCompetitionSerializer, gives=CompetitionSerializer, status=201)
    def post(self, body: Body) -> Competition:
        """Start a competition from a template. Draw its rounds through its stage."""
        asked = ("entry_kind", "format", "games", "decided_by", "playoff_places")
        return competitions.create_competition(
            self.club,
            body["name"],
            TEMPLATES[body["template"]],
            *named_rules(self.club, body["rules"], body.get("options")),
            answers=competitions.Answers(**{name: body[name] for name in asked if name in body}),
            rosters=body.get("entries", ()),
            slug=body.get("slug", ""),
            by=self.actor,
        )


@extend_schema(tags=["competitions"])
class OneCompetition(ClubView):
    @operation(gives=CompetitionSerializer)
    def get(self) -> Competition:
        return self.competition

    @operation(takes=CompetitionSerializer, gives=CompetitionSerializer)
    def patch(self, body: Body) -> Competition:
        given = vars(self.competition) | body
        changes = {field: given[field] for field in ("name", "asks_confirmation", "archived")}
        with competition_write(self.competition, even_if_over=True):
            competitions.update_competition(self.competition, by=self.actor, **changes)
            competitions.set_sign_up(
                self.competition,
                is_open=given["sign_up_open"],
                places=given["sign_up_places"],
                closes_at=given["sign_up_closes_at"],
                by=self.actor,
            )
        return self.competition


class CopySerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=NAME_LENGTH, help_text="Of the new one.")


@extend_schema(tags=["competitions"])
class Copy(ClubView):
    @operation(takes=CopySerializer, gives=CompetitionSerializer, status=201)
    def post(self, body: Body) -> Competition:
        """Start the next season, with the same settings and people and no dates or results."""
        return competitions.copy_competition(self.competition, body["name"], by=self.actor)


@extend_schema(tags=["competitions"])
class Entries(ClubView, ListAPIView[Entry]):
    serializer_class = EntrySerializer
    queryset = Entry.objects.none()

    def get_queryset(self) -> QuerySet[Entry]:
        return self.competition.entries.prefetch_related("roster__player", "places__stage")

    @operation(takes=RostersSerializer, gives=AddedEntriesSerializer, status=201)
    def post(self, body: Body) -> Body:
        """Enter players, pairs or teams: all of them, or none."""
        added = add_entries(self.competition, body["entries"], by=self.actor)
        return {"entries": self.get_queryset().filter(number__gte=added[0].number)}


@extend_schema(tags=["competitions"])
class OneEntry(ClubView):
    @operation(gives=EntrySerializer)
    def get(self, entry: int) -> Entry:
        return get_object_or_404(self.competition.entries, number=entry)

    @operation(takes=EntryChangeSerializer, gives=EntrySerializer)
    def patch(self, body: Body, entry: int) -> Entry:
        """Change the players or the team's name, from the next unsettled match on."""
        found = get_object_or_404(self.competition.entries, number=entry)
        if body.keys() & {"players", "team_name"}:
            players = tuple(body.get("players", map(str, found.players)))
            roster = Roster(players, body.get("team_name", found.team_name))
            mends = body.get("mends_spelling", False)
            update_entry(
                found, roster, mends_spelling=mends, played=body.get("played"), by=self.actor
            )
        if "pinned_table" in body:
            pin(current_stage(self.competition), found, body["pinned_table"], by=self.actor)
        return found

    @operation(status=204)
    def delete(self, entry: int) -> None:
        """Take out an entry that was made by mistake, and has no results or payments."""
        remove_entry(self.entry(entry), by=self.actor)


@extend_schema(tags=["competitions"])
class Withdrawal(ClubView):
    @operation(takes=WithdrawalSerializer, gives=EntrySerializer)
    def put(self, body: Body, entry: int) -> Entry:
        """Withdraw the entry."""
        found = get_object_or_404(self.competition.entries, number=entry)
        withdraw(found, by=self.actor, **body)
        return found

    @operation(status=204)
    def delete(self, entry: int) -> None:
        """Bring a withdrawn entry back."""
        rejoin(get_object_or_404(self.competition.entries, number=entry), by=self.actor)


@extend_schema(tags=["competitions"])
class Replacement(ClubView):
    @operation(takes=ReplacementSerializer, gives=EntrySerializer, status=201)
    def post(self, body: Body, entry: int) -> Entry:
        """Newcomers take the entry's matches to come, under the next entry number."""
        found = get_object_or_404(self.competition.entries, number=entry)
        roster = Roster(tuple(body["players"]), body["team_name"])
        return replace_entry(found, roster, keep_open=body.get("keep_open"), by=self.actor)
