"""One row of the slips grid."""

import re
from typing import Any

from django import forms

from leagues.desk.slips import SlipRow
from leagues.services.match.results import named_winner
from leagues.services.night.slips import Slip

_SCORE = re.compile(r"([-−–]?)\s*([0-9]{1,6})|\(([0-9]{1,6})\)")


class ScoreField(forms.CharField):
    """A total as people write it on paper: 7, -3, −3 or (3)."""

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        if not text:
            return None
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
                error_messages={"required": f"Type the score of {column.name}."},
            )
        if game := row.saved:
            self.initial.update({f"score_{at}": total for at, total in enumerate(game.totals)})
            self.initial["time"] = game.reason == "time"
            self.initial["winner"] = named_winner(game)

    @property
    def scores(self) -> list[forms.BoundField]:
        return [self[f"score_{at}"] for at in range(len(self.row.columns))]

    @property
    def complaint(self) -> str:
        return str(next((error for errors in self.errors.values() for error in errors), ""))

    @property
    def slip(self) -> Slip:
        typed, row = self.cleaned_data, self.row
        totals = tuple(typed[field.name] for field in self.scores)
        return Slip(totals, row.board, row.number, typed["winner"], typed["time"], typed["note"])
