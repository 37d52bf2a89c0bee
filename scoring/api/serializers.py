"""The shapes of the games API. The engine, not these, judges rules, sides and lines."""

from typing import Any

from rest_framework import serializers

from scoring.engine.rules import MOST_LINES
from scoring.ledger import Choice

Serializer = serializers.Serializer[Any]


class TableSerializer(Serializer):
    rules = serializers.JSONField(help_text="A preset's key, or an object of rule fields.")
    sides = serializers.ListField(
        child=serializers.ListField(
            child=serializers.CharField(allow_blank=True, trim_whitespace=False)
        )
    )


class NewGameSerializer(TableSerializer):
    options = serializers.JSONField(
        required=False, allow_null=True, help_text="Rule fields that replace the preset's."
    )
    first_dealer = serializers.CharField(required=False, allow_null=True)


class OfflineGameSerializer(TableSerializer):
    key = serializers.RegexField(
        r"^[0-9a-f]{32}$", help_text="128 random bits, made by the sender."
    )
    rules_name = serializers.CharField(default="", help_text="The title of the nearest preset.")
    seating = serializers.ListField(child=serializers.IntegerField(), help_text="In dealing order.")
    follows = serializers.UUIDField(default=None, help_text="The game that this is a rematch of.")
    age = serializers.FloatField(default=0, help_text="Seconds since the game was started.")


class SentLineSerializer(Serializer):
    id = serializers.UUIDField(help_text="Made by the sender, and the same on every retry.")
    after = serializers.UUIDField(
        allow_null=True, default=None, help_text="The game's `last`, or the line sent before."
    )
    line = serializers.JSONField(
        help_text="A line of a game document, in which a player may be a seat number; or "
        '`{"final": [11, 7]}`, `{"undo": id}` or `{"correct": id, "line": line}`.'
    )
    queued = serializers.BooleanField(
        default=False,
        help_text="Hold the line if it is illegal, or if other hands are held before it.",
    )


class DealerChangeSerializer(Serializer):
    seat = serializers.IntegerField(help_text="Who deals the next hand.")
    lines = serializers.IntegerField(
        min_value=0,
        max_value=MOST_LINES,
        help_text="How many lines the sheet had when that was said.",
    )


class SeatingSerializer(Serializer):
    seating = serializers.ListField(
        child=serializers.IntegerField(), help_text="Seats in dealing order, from the first dealer."
    )
    dealer_change = DealerChangeSerializer(required=False)


class SettlementSerializer(Serializer):
    id = serializers.UUIDField(help_text="The `id` of the game's `clash`.")
    through = serializers.UUIDField(
        required=False, help_text="The clash's `through`, so that lines held since are left out."
    )
    seen = serializers.IntegerField(
        required=False, help_text="The clash's `seen`. If the sheet has changed since, it is a 400."
    )
    choice = serializers.ChoiceField([choice.value for choice in Choice])


class HandEffectSerializer(Serializer):
    change = serializers.ListField(child=serializers.IntegerField())
    made = serializers.BooleanField(allow_null=True)


class SheetLineSerializer(Serializer):
    id = serializers.UUIDField()
    line = serializers.DictField(help_text="Players are seat numbers.")


class GameSerializer(Serializer):
    id = serializers.UUIDField()
    rules_name = serializers.CharField()
    rules = serializers.DictField()
    sides = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    seating = serializers.ListField(child=serializers.IntegerField())
    dealer_change = DealerChangeSerializer(allow_null=True)
    totals = serializers.ListField(child=serializers.IntegerField())
    finished = serializers.BooleanField()
    winners = serializers.ListField(child=serializers.IntegerField())
    reason = serializers.CharField(allow_null=True)
    dealer = serializers.CharField(allow_null=True, help_text="Who deals next.")
    hands = HandEffectSerializer(many=True, help_text="One for each line that counts.")
    lines = SheetLineSerializer(many=True, help_text="The sheet, after undos and corrections.")
    last = serializers.UUIDField(allow_null=True, help_text="The id of the newest line.")
    held = serializers.IntegerField(help_text="How many lines wait for a person to settle them.")
    clash = serializers.DictField(allow_null=True, help_text="The first thing to settle.")


class StartedGameSerializer(GameSerializer):
    key = serializers.CharField(help_text="Send as `X-Scoring-Key` to write. Keep it private.")
    pad_url = serializers.CharField(help_text="Opens the score pad. It holds the key.")
    url = serializers.CharField(help_text="The read-only live page.")
