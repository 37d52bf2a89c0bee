"""The questions on the organiser's screen."""

from typing import Any

from django import forms

from leagues.formats.layout import Shape
from leagues.forms.chart import SPARE_CHOICES
from leagues.models import Entry, Stage
from leagues.services.night.night_options import (
    MOST_MINUTES,
    MOST_ROUNDS,
    NightOptions,
    options_of,
    table_shape,
)
from pitchleague.plumbing.edit_forms import EditForm

_TABLES = {
    "two-pairs": ("Two pairs", Shape(2)),
    "three-pairs": ("Three pairs", Shape(3)),
    **{f"{n}-alone": (f"{n} players, each scoring alone", Shape(n, False)) for n in range(2, 8)},
}
_HEAD_TABLE = ("with_head_table", "head_table_target")
_ASKED: dict[str, tuple[str, ...]] = {
    Stage.Format.ROTATION: ("rounds", "table", "spare", "hands", "minutes", *_HEAD_TABLE),
    Stage.Format.PROGRESSIVE: ("rounds", "table", "keep_pairs", "hands", "minutes", *_HEAD_TABLE),
}
_SEATS = 9
_USUAL_SEATS = 4


class NightOptionsForm(EditForm):
    rounds = forms.IntegerField(label="Rounds in a night", min_value=1, max_value=MOST_ROUNDS)
    table = forms.ChoiceField(
        label="At each table", choices=[(key, label) for key, (label, _) in _TABLES.items()]
    )
    spare = forms.ChoiceField(label="Spare players", choices=SPARE_CHOICES)
    keep_pairs = forms.BooleanField(label="Partners stay together", required=False)
    hands = forms.IntegerField(
        label="Hands in a game",
        help_text="Leave it empty to play until time is called.",
        min_value=1,
        max_value=100,
        required=False,
    )
    minutes = forms.IntegerField(label="Minutes on the clock", min_value=1, max_value=MOST_MINUTES)
    with_head_table = forms.BooleanField(label="Call time when table 1 finishes", required=False)
    head_table_target = forms.IntegerField(
        label="Table 1 then plays to",
        help_text="Leave it empty if its game ends like the others.",
        min_value=1,
        max_value=1000,
        required=False,
    )

    def __init__(self, data: Any = None, *, stage: Stage) -> None:
        self.stage, shape = stage, table_shape(stage)
        table = next((key for key, (_, known) in _TABLES.items() if known == shape), "")
        initial = dict(options_of(stage)) | {"table": table, "hands": stage.rule_set.hands}
        super().__init__(data, initial=initial)
        self.fields = {name: self.fields[name] for name in _ASKED.get(stage.format, ("minutes",))}

    @property
    def options(self) -> NightOptions:
        answers = {name: value for name, value in self.cleaned_data.items() if name != "hands"}
        if "table" in self.changed_data:
            answers["table"] = _TABLES[answers["table"]][1]
        else:
            answers.pop("table", None)  # So that it goes on following the rules.
        return NightOptions.model_validate(dict(options_of(self.stage)) | answers)

    @property
    def hands_in_a_game(self) -> int | None:
        hands: int | None = self.cleaned_data.get("hands", self.stage.rule_set.hands)
        return hands


class OpenGameForm(forms.Form):
    side_size = forms.TypedChoiceField(
        label="They play",
        coerce=int,
        choices=[
            (2, "In pairs: 1 and 2 against 3 and 4"),
            (1, "Each for themselves"),
            (3, "In threes: 1, 2 and 3 against 4, 5 and 6"),
        ],
    )

    def __init__(self, data: Any = None, *, stage: Stage, players: list[Entry]) -> None:
        super().__init__(data, initial={"side_size": table_shape(stage).side_size})
        self.players = {str(entry.number): entry for entry in players}
        choices = [("", "Nobody"), *((key, entry.name) for key, entry in self.players.items())]
        for seat in range(1, _SEATS + 1):
            field = forms.ChoiceField(label=f"Player {seat}", choices=choices, required=False)
            self.fields[f"seat_{seat}"] = field

    @property
    def usual_seats(self) -> list[forms.BoundField]:
        return list(self)[1 : _USUAL_SEATS + 1]

    @property
    def more_seats(self) -> list[forms.BoundField]:
        return list(self)[_USUAL_SEATS + 1 :]

    @property
    def sides(self) -> list[list[Entry]]:
        chosen = (self.cleaned_data[f"seat_{seat}"] for seat in range(1, _SEATS + 1))
        seated, size = [self.players[key] for key in chosen if key], self.cleaned_data["side_size"]
        return [seated[start : start + size] for start in range(0, len(seated), size)]
