"""The desk's forms (the night's options, a game of open play) and the chart page's."""

from collections.abc import Iterable
from typing import Any

from django import forms

from leagues.core.fields import number_field
from leagues.formats.chart import Kind
from leagues.formats.draw import Shape, Spare
from leagues.formats.progressive import Keep
from leagues.formats.rotation import MAX_PLAYERS, MAX_ROUNDS
from leagues.limits import MINUTES_ON_THE_CLOCK, NAME_LENGTH, ROUNDS_IN_A_NIGHT
from leagues.models import Entry, Stage
from leagues.nights.queries import Tonight
from leagues.nights.services.options import TABLE_SHAPES, NightOptions, options_of, table_shape
from pitchleague.plumbing.edit_forms import EditForm

SPARE_CHOICES = [
    (Spare.SIT_OUT.value, "Take turns to sit out"),
    (Spare.THREE_HANDED.value, "Make three-handed tables"),
    (Spare.FIVE_HANDED.value, "Make five-handed tables"),
]
_TABLES = {
    "two-pairs": ("Two pairs", Shape(2)),
    "three-pairs": ("Three pairs", Shape(3)),
    **{
        f"{shape.sides}-alone": (f"{shape.sides} players, each scoring alone", shape)
        for shape in TABLE_SHAPES
        if not shape.paired
    },
}
_SEATS = 9
_USUAL_SEATS = 4


class ChartForm(forms.Form):
    kind = forms.ChoiceField(
        label="Kind of chart",
        choices=[
            (Kind.ROTATION.value, "Players change partners every round"),
            (Kind.ROUND_ROBIN.value, "Fixed teams, and every team meets"),
        ],
        required=False,
    )
    count = number_field("Players or teams", 2, MAX_PLAYERS, required=False)
    rounds = number_field(
        "Rounds", 1, MAX_ROUNDS, "Leave it empty for the full chart.", required=False
    )
    spare = forms.ChoiceField(label="Spare players", choices=SPARE_CHOICES, required=False)
    names = forms.CharField(
        label="Names, if you want them on the chart",
        help_text="One on each line. They are not saved.",
        widget=forms.Textarea({"rows": 4}),
        required=False,
    )

    def clean_names(self) -> list[str]:
        names = [line.strip() for line in self.cleaned_data["names"].splitlines() if line.strip()]
        if len(names) > MAX_PLAYERS or any(len(name) > NAME_LENGTH for name in names):
            raise forms.ValidationError(
                f"Give up to {MAX_PLAYERS} names, each of up to {NAME_LENGTH} characters."
            )
        return names

    def clean(self) -> None:
        asked = self.cleaned_data
        if not self.errors:
            asked["count"] = asked["count"] or len(asked["names"])
            if not asked["count"]:
                self.add_error("count", "Say how many are playing, or give their names.")
            elif asked["count"] < len(asked["names"]):
                self.add_error("count", f"You gave {len(asked['names'])} names. Raise or clear it.")


class NightOptionsForm(EditForm):
    rounds = number_field("Rounds in a night", 1, ROUNDS_IN_A_NIGHT)
    table = forms.ChoiceField(
        label="At each table", choices=[(key, label) for key, (label, _) in _TABLES.items()]
    )
    spare = forms.ChoiceField(label="Spare players", choices=SPARE_CHOICES)
    fives_call_partners = forms.BooleanField(
        label="At a table of five, the bidder calls a partner",
        help_text="Otherwise each plays alone, and tends to score less than a pair does.",
        required=False,
    )
    keep_pairs = forms.ChoiceField(
        label="Who keeps their partner",
        choices=[
            (Keep.NOBODY.value, "Nobody"),
            (Keep.HEAD_TABLE.value, "The winners at table 1"),
            (Keep.EVERYONE.value, "Everyone"),
        ],
    )
    hands = number_field(
        "Hands in a game", 1, 100, "Leave it empty to play until time is called.", required=False
    )
    minutes = number_field("Minutes on the clock", 1, MINUTES_ON_THE_CLOCK)
    with_head_table = forms.BooleanField(label="Call time when table 1 finishes", required=False)
    head_table_target = number_field(
        "Table 1 then plays to",
        1,
        1000,
        "Leave it empty if its game ends like the others.",
        required=False,
    )

    def __init__(self, data: Any = None, *, stage: Stage) -> None:
        self.stage, shape = stage, table_shape(stage)
        table = next((key for key, (_, known) in _TABLES.items() if known == shape), "")
        initial = dict(options_of(stage)) | {"table": table, "hands": stage.rule_set.hands}
        super().__init__(data, initial=initial)
        self.fields = {name: self.fields[name] for name in stage.handler.night_options}

    @property
    def options(self) -> NightOptions:
        answers = {name: value for name, value in self.cleaned_data.items() if name != "hands"}
        if "table" in self.changed_data:
            answers["table"] = _TABLES[answers["table"]][1]
        else:
            answers.pop("table", None)  # So that it goes on following the rules.
        return NightOptions.model_validate(dict(options_of(self.stage)) | answers)

    @property
    def game_hands(self) -> int | None:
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

    def __init__(self, data: Any = None, *, tonight: Tonight) -> None:
        super().__init__(data, initial={"side_size": table_shape(tonight.stage).side_size})
        self.players = {str(each.entry.number): each.entry for each in tonight.arrivals}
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


class LeavingForm(forms.Form):
    def __init__(self, data: Any, *, seated: Iterable[Entry], free: Iterable[Entry]) -> None:
        super().__init__(data)
        self.fields["leaver"] = forms.TypedChoiceField(
            label="Who has left",
            choices=[(entry.number, entry.name) for entry in seated],
            coerce=int,
            widget=forms.RadioSelect,
        )
        sitters = [(str(entry.number), entry.name) for entry in free]
        self.fields["replacement"] = forms.TypedChoiceField(
            label="Who takes the seat",
            choices=[*sitters, ("", "Nobody: the others sit this round out")],
            initial=sitters[0][0] if sitters else "",
            coerce=int,
            required=False,
            empty_value=None,
        )
