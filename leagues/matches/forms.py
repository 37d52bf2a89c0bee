"""Forms for a match's result and date, and for the hall's tables."""

from collections.abc import Sequence
from typing import Any

from django import forms

from leagues.core.fields import DayField, number_field
from leagues.matches.services.results import named_winner
from leagues.models import MatchGame, MatchSide
from leagues.models.nights import CODE_LENGTH

MOST_TABLES = 512


class ScoreForm(forms.Form):
    """The final score of one game, which has no `link` until it is started.

    A page has one for each game. Only the one whose button was pressed is bound.
    """

    time = forms.BooleanField(label="Time was called", required=False)
    overrule_note = forms.CharField(
        label="To accept a score that the rules cannot reach, say why (everyone can read it)",
        max_length=200,
        required=False,
    )

    def __init__(
        self, data: Any, sides: Sequence[str], *, board: int, number: int, link: MatchGame | None
    ) -> None:
        prefix = f"game-{board}-{number}"
        super().__init__(data if data.get("game") == prefix else None, prefix=prefix)
        self.board, self.number, self.link = board, number, link
        self.columns = [f"total_{side}" for side in range(len(sides))]
        for column, name in zip(self.columns, sides, strict=True):
            self.fields[column] = number_field(name, -100_000, 100_000)
        self.fields["winner"] = forms.TypedChoiceField(
            label="Who won",
            choices=[("", "The highest score"), *enumerate(sides)],
            coerce=int,
            empty_value=None,
            required=False,
        )
        if link and link.game.finished:
            self.initial = dict(zip(self.columns, link.game.totals, strict=True))
            self.initial.update(winner=named_winner(link.game), time=link.game.reason == "time")

    def total_fields(self) -> list[forms.BoundField]:
        return [self[column] for column in self.columns]

    def is_unusual(self) -> bool:
        """Whether to unfold the winner and the time. Side 0 is a winner like any other."""
        named = self["winner"].value() not in {None, ""}
        return bool(self.errors or named or self["time"].value())

    def score(self) -> dict[str, Any]:
        """As `enter_score` takes it."""
        given = dict(self.cleaned_data, board=self.board, number=self.number, link=self.link)
        totals = [given.pop(column) for column in self.columns]
        return {"totals": totals, **given}


class ForfeitForm(forms.Form):
    def __init__(self, data: Any, *, sides: Sequence[MatchSide]) -> None:
        super().__init__(data)
        self.fields["positions"] = forms.TypedMultipleChoiceField(
            label="Who did not play",
            choices=[(side.position, side.name) for side in sides],
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Tick the side that forfeits, or both."},
        )


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Tonight’s code",
        help_text=f"{CODE_LENGTH} letters, from the organiser.",
        max_length=3 * CODE_LENGTH,
        widget=forms.TextInput(
            attrs={"autocapitalize": "characters", "autocomplete": "off", "spellcheck": "false"}
        ),
    )
    table = number_field("Your table’s number", 1, 32_000)

    def clean_code(self) -> str:
        return "".join(filter(str.isalpha, self.cleaned_data["code"])).upper()


class TablesForm(forms.Form):
    count = number_field("Tables in the hall", 1, MOST_TABLES)


class MoveForm(forms.Form):
    day = DayField(label="New date")
