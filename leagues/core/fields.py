"""Form fields that several pages share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.models import ModelChoiceIterator

from leagues.core.names import in_name_order, sort_key
from leagues.core.rosters import Roster, read_players, read_rosters
from leagues.limits import NAME_LENGTH
from leagues.models import Club, Competition
from leagues.models.clubs import PLACE_LENGTH
from pitchleague.plumbing.edit_forms import EditForm
from scoring.engine import PRESETS, Refusal, Rules, resolve_rules

Kind = Competition.EntryKind

EARLIEST, LATEST = date(1900, 1, 1), date(2200, 1, 1)

LIST_HINTS = {
    Kind.PLAYER: "One name on each line. You can paste a column from a spreadsheet.",
    Kind.PARTNERSHIP: "One pair on each line: Ann & Cal, or with a team name, Aces: Ann & Cal.",
    Kind.TEAM: "One team on each line: Aces: Ann & Cal & Bea & Dov. The first two play at "
    "the first table, the next two at the second, and any others are reserves.",
}


@contextmanager
def as_field_error() -> Iterator[None]:
    """For a `clean` method that can meet a refusal, since Django expects a ValidationError."""
    try:
        yield
    except Refusal as refusal:
        raise ValidationError(refusal.message) from None


class TimeAndPlaceForm(EditForm):
    starts_at = forms.TimeField(required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    place = forms.CharField(max_length=PLACE_LENGTH, required=False)


def name_field(label: str = "Name", **extra: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=NAME_LENGTH, **extra)


def number_field(label: str, least: int, most: int, hint: str = "", **extra: Any) -> forms.Field:
    return forms.IntegerField(label=label, min_value=least, max_value=most, help_text=hint, **extra)


def list_field(label: str, hint: str, **extra: Any) -> forms.CharField:
    box = forms.Textarea({"rows": 6, "autocapitalize": "words", "spellcheck": "false"})
    return forms.CharField(label=label, help_text=hint, widget=box, **extra)


def read_list(text: str, kind: str) -> list[Roster]:
    return read_players(text) if kind == Kind.PLAYER else read_rosters(text)


def check_day(day: date) -> None:
    if not EARLIEST <= day <= LATEST:
        raise ValidationError(f"Check the year: {day.year} cannot be right.")


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value:
            check_day(value)


class DaysField(forms.CharField):
    """Dates with commas, spaces or line ends between them."""

    def clean(self, value: Any) -> tuple[date, ...]:
        days = []
        for word in re.findall(r"[^\s,;]+", super().clean(value)):
            try:
                days.append(date.fromisoformat(word))
            except ValueError:
                raise ValidationError(f"“{word}” is not a date like 2027-03-16.") from None
        return tuple(days)


class _InNameOrder(ModelChoiceIterator):
    def __iter__(self) -> Iterator[Any]:
        """The blank choice stays first."""
        yield from sorted(super().__iter__(), key=lambda pair: (pair[0] != "", sort_key(pair[1])))


class NameChoiceField(forms.ModelChoiceField[Any]):
    iterator = _InNameOrder


class NameCheckboxesField(forms.ModelMultipleChoiceField[Any]):
    iterator = _InNameOrder
    widget = forms.CheckboxSelectMultiple


class RulesField(forms.ChoiceField):
    """Chooses among a club's house rules and the presets. Cleans to (rules, name, preset key)."""

    def __init__(self, club: Club, **extra: Any) -> None:
        own_rules = in_name_order(club.house_rules.all())
        saved = {f"house-{own.pk}": (own.rules, own.name, own.preset) for own in own_rules}
        presets = {key: (preset.rules, preset.title, key) for key, preset in PRESETS.items()}
        self._known: dict[str, tuple[object, str, str]] = {**saved, **presets}
        groups = {"Our house rules": saved, "Well-known games": presets}
        choices = [
            (title, [(key, self._known[key][1]) for key in group])
            for title, group in groups.items()
            if group
        ]
        super().__init__(label="Game", choices=choices, **extra)

    def clean(self, value: Any) -> tuple[Rules, str, str]:
        rules, name, preset = self._known[super().clean(value)]
        return resolve_rules(rules), name, preset
