"""The questions on the public chart page."""

from typing import Any

from django import forms

from leagues.formats.chart import Kind
from leagues.formats.layout import Spare
from leagues.formats.rotation import MAX_PLAYERS, MAX_ROUNDS
from leagues.limits import NAME_LENGTH

SPARE_CHOICES = [
    (Spare.SIT_OUT.value, "Take turns to sit out"),
    (Spare.THREE_HANDED.value, "Make three-handed tables"),
    (Spare.FIVE_HANDED.value, "Make five-handed tables"),
]


class ChartForm(forms.Form):
    kind = forms.ChoiceField(
        label="Kind of chart",
        choices=[
            (Kind.ROTATION.value, "Players change partners every round"),
            (Kind.ROUND_ROBIN.value, "Fixed teams, and every team meets"),
        ],
        required=False,
    )
    count = forms.IntegerField(
        label="Players or teams", min_value=2, max_value=MAX_PLAYERS, required=False
    )
    rounds = forms.IntegerField(
        label="Rounds",
        help_text="Leave it empty for the full chart.",
        min_value=1,
        max_value=MAX_ROUNDS,
        required=False,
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

    def clean(self) -> dict[str, Any]:
        asked = self.cleaned_data
        if not self.errors:
            asked["count"] = asked["count"] or len(asked["names"])
            if not asked["count"]:
                self.add_error("count", "Say how many are playing, or give their names.")
            elif asked["count"] < len(asked["names"]):
                self.add_error("count", f"You gave {len(asked['names'])} names. Raise or clear it.")
        return asked
