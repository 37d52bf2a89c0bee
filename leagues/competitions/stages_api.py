"""A stage's settings, its divisions, and moving its rounds and matches."""

from typing import Any

import pydantic
from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.competitions.api import StageSerializer, named_rules
from leagues.competitions.services import stages
from leagues.competitions.services.entries import set_divisions
from leagues.competitions.services.pinning import move_to_table
from leagues.core.api import Body, ClubView, EntryNumberField, operation
from leagues.core.fields import check_day
from leagues.formats.deciding import Decide
from leagues.limits import ENTRIES_IN_A_COMPETITION, NAME_LENGTH
from leagues.matches.api import MatchSerializer
from leagues.matches.queries import ListedMatch, listed_match
from leagues.models import Stage
from leagues.ranking.settings import RankingSettings
from scoring.engine import resolve_rules


class StageChangeSerializer(serializers.Serializer[Any]):
    rules = serializers.CharField(
        help_text="Another game: a preset's key, or the name of the club's house rules."
    )
    options = serializers.DictField(help_text="Replaces fields of the rules.")
    games = serializers.IntegerField(min_value=1, max_value=stages.MOST_GAMES)
    decided_by = serializers.ChoiceField([(way.value, way.label) for way in Decide])
    ranking = serializers.DictField(help_text="Replaces fields of the stage's `ranking`.")


class DivisionSerializer(serializers.Serializer[Any]):
    entry = EntryNumberField()
    division = serializers.CharField(max_length=NAME_LENGTH, allow_blank=True)


class DivisionsSerializer(serializers.Serializer[Any]):
    divisions = DivisionSerializer(many=True)


class TableMoveSerializer(serializers.Serializer[Any]):
    table = serializers.IntegerField(min_value=1, max_value=ENTRIES_IN_A_COMPETITION)


@extend_schema(tags=["competitions"])
class OneStage(ClubView):
    @operation(takes=StageChangeSerializer, gives=StageSerializer)
    def patch(self, body: Body) -> Stage:
        """Change the game, a match's length or the ranking. Games that have begun keep theirs."""
        stage, by = self.stage, self.actor
        if "rules" in body:
            rules, name, preset = named_rules(self.club, body["rules"])
            stages.play_another_game(stage, rules, name, preset, by=by)
        if "options" in body:
            stages.set_rules(stage, resolve_rules(stage.rule_set, body["options"]), by=by)
        if body.keys() & {"games", "decided_by"}:
            games, way = body.get("games", stage.games), body.get("decided_by", stage.decided_by)
            stages.set_match_length(stage, games=games, decided_by=Decide(way), by=by)
        if "ranking" in body:
            stages.set_ranking(stage, _ranking(stage, body["ranking"]), by=by)
        return stage


def _ranking(stage: Stage, changes: Body) -> RankingSettings:
    try:
        ranking = RankingSettings.model_validate(dict(stage.ranking_settings) | changes)
    except pydantic.ValidationError as invalid:
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in invalid.errors()]
        raise serializers.ValidationError({"ranking": faults}) from None
    if ranking.second_half_starts:
        check_day(ranking.second_half_starts)
    return ranking


@extend_schema(tags=["competitions"])
class Divisions(ClubView):
    @operation(takes=DivisionsSerializer, status=204)
    def post(self, body: Body) -> None:
        """Put these entries in divisions. The others stay where they are."""
        entries = self.numbered([each["entry"] for each in body["divisions"]])
        names = (each["division"] for each in body["divisions"])
        stage = stages.current_stage(self.competition)
        set_divisions(stage, dict(zip(entries, names, strict=True)), by=self.actor)


@extend_schema(tags=["matches"])
class MatchTable(ClubView):
    @operation(takes=TableMoveSerializer, gives=MatchSerializer)
    def put(self, body: Body) -> ListedMatch:
        """Move the match to this table. Whoever had it takes the match's old one."""
        move_to_table(self.match, body["table"], by=self.actor)
        return listed_match(self.match)
