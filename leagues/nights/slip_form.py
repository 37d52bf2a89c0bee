"""What is typed into a row of the slips grid."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms

from leagues.matches.services.results import named_winner
from leagues.nights.services.slips import Slip
from leagues.nights.slip_rows import GamesWonRow, SlipRow

_SCORE = re.compile(r"([-−–]?)\s*([0-9]{1,6})|\(([0-9]{1,6})\)")
WON, LOST = "W", "L"


class ScoreField(forms.CharField):
    """A total as people write it on paper: 7, -3, −3 or (3). With no score, W or L."""

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        if not text:
            return None
        if text.upper() in (WON, LOST):
            return text.upper()
        if not (found := _SCORE.fullmatch(text)):
            raise forms.ValidationError(f"“{text[:12]}” is not a score. Type one like 7 or -3.")
        minus, digits, bracketed = found.groups()
        return -int(bracketed or digits) if minus or bracketed else int(digits)


class SlipForm(forms.Form):
    winner = forms.TypedChoiceField(label="Winner", coerce=int, empty_value=None, required=False)
    time = forms.BooleanField(label="Time was called", required=False)
    note = forms.CharField(
        label="Why it should stand anyway (everyone can read it)", max_length=200, required=False
    )

    def __init__(self, data: Any = None, *, row: SlipRow, time_called: bool = False) -> None:
        super().__init__(data, auto_id=f"slip-{row.key}-%s", initial={"time": time_called})
        self.row = row
        names = [column.name for column in row.columns]
        self.fields["winner"].choices = [("", "Highest score"), *enumerate(names)]  # type: ignore[attr-defined]
        for at, column in enumerate(row.columns):
            attributes = {"autocomplete": "off", "data-numbers": " ".join(map(str, column.numbers))}
            self.fields[f"score_{at}"] = ScoreField(
                label=column.name,
                widget=forms.TextInput(attributes),
                required=False,
            )
        saved: Sequence[object] = row.won if isinstance(row, GamesWonRow) else ()
        if game := row.saved:
            saved = game.score or row.marks
            self.initial["time"] = game.reason == "time"
            self.initial["winner"] = named_winner(game) if game.scored else None
        self.initial.update({f"score_{at}": typed for at, typed in enumerate(saved)})

    def clean(self) -> None:
        """A number for every side, or for none of them and one winner."""
        if self.errors:
            return
        typed = [self.cleaned_data[field.name] for field in self.scores]
        self.totals = tuple(each for each in typed if isinstance(each, int))
        marked = {side for side, each in enumerate(typed) if each == WON}
        winners = (marked | {self.cleaned_data["winner"]}) - {None}
        if self.totals or not winners or isinstance(self.row, GamesWonRow):
            for field, each in zip(self.scores, typed, strict=True):
                if not isinstance(each, int):
                    self.add_error(field.name, f"Type the score of {field.label}.")
        elif len(winners) > 1 or typed[min(winners)] == LOST:
            self.add_error(None, "Type W for one side only: the winner.")
        else:
            self.cleaned_data["winner"] = winners.pop()

    @property
    def scores(self) -> list[forms.BoundField]:
        return [self[f"score_{at}"] for at in range(len(self.row.columns))]

    @property
    def first_error(self) -> str:
        return str(next((error for errors in self.errors.values() for error in errors), ""))

    @property
    def slip(self) -> Slip:
        typed, row = self.cleaned_data, self.row
        return Slip(
            self.totals, row.board, row.number, typed["winner"], typed["time"], typed["note"]
        )
