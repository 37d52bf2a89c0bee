"""Sending a file, and answering the questions of its preview."""

from dataclasses import fields, replace
from typing import Any

from django import forms
from django.db.models import TextChoices
from django.http import QueryDict

from leagues.core.fields import DayField, name_field, number_field
from leagues.files.reading.choices import (
    Choices,
    FirstScore,
    Kind,
    Missing,
    Rows,
    Scores,
    Zeros,
)
from leagues.files.reading.tabs import MOST_COLUMNS
from leagues.files.reading.values import Order
from leagues.files.services.journal import PASTED
from leagues.files.services.planning import MOST_MEETINGS, Destination
from leagues.models import Club
from scoring.engine import PRESETS

NEW = "+"


def _radios(label: str, answers: type[TextChoices], **extra: Any) -> forms.TypedChoiceField:
    extra = {"required": False, "empty_value": None, "widget": forms.RadioSelect} | extra
    return forms.TypedChoiceField(label=label, choices=answers.choices, coerce=answers, **extra)


class DestinationForm(forms.Form):
    """What a file is and where it goes. Between pages it travels in the address."""

    kind = _radios("What is in it?", Kind, required=True, initial=Kind.ROSTER)
    into = forms.ChoiceField(label="Put it in", required=False)
    name = name_field("Name of the new competition", required=False)
    rules = forms.ChoiceField(
        label="Game",
        choices=[(key, preset.title) for key, preset in PRESETS.items()],
        required=False,
    )
    target = forms.IntegerField(
        label="Played to", help_text="If not the game's usual score.", min_value=1, required=False
    )
    meetings = forms.TypedChoiceField(
        label="Schedule",
        help_text="A league's results keep their nights, and the rest of its season is drawn.",
        choices=[
            ("", "None, unless the file lists matches to come"),
            (1, "A league: everyone meets once"),
            (2, "A league: everyone meets twice"),
            *(
                (times, f"A league: everyone meets {times} times")
                for times in range(3, MOST_MEETINGS + 1)
            ),
        ],
        coerce=int,
        empty_value=None,
        required=False,
    )
    rank_players = forms.BooleanField(label="Rank each player, not pairs or teams", required=False)

    def __init__(self, club: Club, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.club = club
        self.competitions = {season.slug: season for season in club.competitions.all()}
        into = self.fields["into"]
        assert isinstance(into, forms.ChoiceField)
        current = (slug for slug, season in self.competitions.items() if not season.archived)
        into.initial = next(current, NEW)
        into.choices = [
            *((slug, season.name) for slug, season in self.competitions.items()),
            (NEW, "A new competition"),
            ("", "The club's list of players only"),
        ]

    def clean(self) -> None:
        answers = self.cleaned_data
        if answers.get("into") == NEW and answers.get("name") == "":
            self.add_error("name", "Give the new competition a name.")
        if answers.get("into") == "" and answers.get("kind") == Kind.RESULTS:
            self.add_error("into", "Results belong to a competition. Choose one, or a new one.")

    @property
    def destination(self) -> Destination:
        answers = self.cleaned_data
        if answers["into"] != NEW:
            return Destination(self.club, self.competitions.get(answers["into"]))
        return Destination.from_options(self.club, "", answers)

    @property
    def query(self) -> str:
        query = QueryDict(mutable=True)
        names = DestinationForm.base_fields if self.data.get("into") == NEW else ("kind", "into")
        query.update({name: self.data[name] for name in names if self.data.get(name)})
        return query.urlencode()


class UploadForm(DestinationForm):
    file = forms.FileField(
        label="Choose a file",
        help_text="Excel, OpenDocument or CSV, up to 10 MB.",
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.json"}),
    )
    text = forms.CharField(
        label="Or paste cells from a spreadsheet",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false"}),
    )

    def clean(self) -> None:
        super().clean()
        given = [self.cleaned_data.get("file"), self.cleaned_data.get("text", "").strip()]
        if not self.errors.keys() & {"file", "text"} and sum(map(bool, given)) != 1:
            self.add_error("file", "Choose a file or paste some cells: one of the two.")


class ChoicesForm(forms.Form):
    """The preview's fixed questions. Those about a column, a name or a row are read by name."""

    sheet = forms.CharField(required=False, strip=False)
    # The sheet that was on show, which the other answers are about.
    shown = forms.CharField(required=False, strip=False)
    # The row of headings, and the one that was chosen when the columns were shown.
    headings = forms.IntegerField(min_value=0, required=False)
    shown_headings = forms.IntegerField(min_value=0, required=False)
    scores = _radios("What do the scores count?", Scores)
    rows = _radios("What is each row?", Rows)
    first_score = _radios("Whose score is written first?", FirstScore)
    zeros = _radios("What does a 0 mean?", Zeros)
    order = _radios("Which comes first in the dates?", Order)
    year = number_field("Year of the first date", 1900, 2199, required=False)
    night = DayField(label="Date of undated results, or of week 1", required=False)
    accept_all = forms.BooleanField(label="Accept every odd score", required=False)
    missing = _radios("No longer in the sheet", Missing)
    prefer_file = forms.BooleanField(
        label="Go by the file where it differs from a date or a correction here", required=False
    )

    def choices(self, kind: Kind) -> Choices:
        self.is_valid()
        answers, data = getattr(self, "cleaned_data", {}), self.data
        sheet = answers.get("sheet", "")
        if not isinstance(data, QueryDict) or sheet != answers.get("shown", ""):
            return Choices(kind, sheet)
        columns = ((x, f"column-{x}") for x in range(MOST_COLUMNS))
        # The meanings on show were for the old headings.
        stale = answers.get("headings") != answers.get("shown_headings")
        return Choices(
            kind,
            **{f.name: answers[f.name] for f in fields(Choices) if f.name in answers},
            meanings={x: data.get(name, "") for x, name in columns if name in data and not stale},
            same=dict(zip(data.getlist("name"), data.getlist("same"), strict=False)),
            accepted=_rows(data, "accept"),
            left_out=_rows(data, "leave_out"),
        )

    def as_previewed(self, choices: Choices) -> Choices:
        """Without the answers that may be given with the same press as Import."""
        data = self.data
        assert isinstance(data, QueryDict)
        same = dict(zip(data.getlist("name"), data.getlist("shown_same"), strict=False))
        removing = data.get("shown_missing") == Missing.REMOVE
        return replace(choices, same=same, missing=Missing.REMOVE if removing else None)


def name_and_content(sent: dict[str, Any]) -> tuple[str, bytes]:
    """Of the `file` or the pasted `text` in a form's or the API's validated data."""
    if file := sent.get("file"):
        return file.name, file.read()
    return PASTED, sent["text"].encode()


def _rows(data: QueryDict, name: str) -> frozenset[int]:
    return frozenset(int(row) for row in data.getlist(name) if row.isdecimal() and len(row) < 9)
