"""A director's forms."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any, cast

from django import forms

from leagues.competitions.services.stages import MOST_GAMES
from leagues.core.day import planned_date
from leagues.core.fields import DayField, as_field_error, list_field, number_field
from leagues.core.rosters import read_players
from leagues.core.tonight import tonights_date
from leagues.formats.consolation import Takes
from leagues.knockouts.queries import (
    ORDERS,
    KnockoutSettings,
    earlier_stage,
    follows_halves,
    settings_of,
)
from leagues.limits import ENTRIES_IN_A_COMPETITION, MINUTES_IN_A_GAME
from leagues.models import Entry, Stage
from pitchleague.plumbing.edit_forms import EditForm
from scoring.engine import Refusal

_optional = partial(number_field, required=False)


class KnockoutForm(EditForm):
    double = forms.ChoiceField(
        label="Out after",
        choices=[("", "One loss (single elimination)"), ("yes", "Two losses (double elimination)")],
        required=False,
        widget=forms.RadioSelect,
    )
    third_place = forms.BooleanField(label="Play for third place", required=False)
    second_final = forms.BooleanField(
        label="Play a second final if the unbeaten side loses the first", required=False
    )
    consolation = forms.TypedChoiceField(
        label="Consolation bracket", required=False, empty_value=None, widget=forms.RadioSelect
    )
    qualifiers = _optional(
        "How many go through",
        2,
        ENTRIES_IN_A_COMPETITION,
        "If empty: two from each pool, or up to half of a single table.",
    )
    half_winners = forms.BooleanField(
        label="The winners of the two halves are the top seeds", required=False
    )
    final_games = _optional("Games in the final", 1, MOST_GAMES, "If empty: as in other matches.")
    final_target = _optional("Target in the final", 1, 1000, "If empty: as in other matches.")
    game_minutes = _optional(
        "Minutes a game", 1, MINUTES_IN_A_GAME, "For the finishing time. If empty: from the rules."
    )

    def __init__(self, data: Any, *, stage: Stage) -> None:
        double = "yes" if stage.handler.is_double else ""
        super().__init__(data, initial={**dict(settings_of(stage)), "double": double})
        if stage.status != Stage.Status.PLANNED or not earlier_stage(stage):
            del self.fields["qualifiers"]
        if stage.status != Stage.Status.PLANNED or not follows_halves(stage):
            del self.fields["half_winners"]
        takes = {"": "None", Takes.FIRST_LOSERS.value: "For those who lose their first match"}
        if earlier_stage(stage):
            takes[Takes.MISSED_CUT.value] = "For those who miss the cut"
        cast(forms.ChoiceField, self.fields["consolation"]).choices = list(takes.items())
        self.initial["consolation"] = self.initial["consolation"] or ""
        if stage.rule_set.target is None:
            del self.fields["final_target"]
        self._saved = settings_of(stage)

    @property
    def choices(self) -> dict[str, Any]:
        """As `set_knockout` takes them."""
        given = dict(self._saved) | self.cleaned_data
        double = bool(given.pop("double"))
        return {"settings": KnockoutSettings.model_validate(given), "double": double}


class SeedsForm(EditForm):
    """A number beside each name. Only their order matters."""

    def __init__(self, data: Any, *, seeded: Sequence[Entry], others: Sequence[Entry]) -> None:
        super().__init__(data)
        self._entries = {f"seed_{entry.number}": entry for entry in [*seeded, *others]}
        for at, (name, entry) in enumerate(self._entries.items(), start=1):
            self.fields[name] = _optional(entry.name, 1, 9999)
            self.initial[name] = at if at <= len(seeded) else None

    def clean(self) -> None:
        holders: dict[int, Entry] = {}
        for name, seed in list(self.cleaned_data.items()):
            if seed in holders:
                self.add_error(name, f"{holders[seed]} is seed {seed} too. Change one of them.")
            elif seed:
                holders[seed] = self._entries[name]
        self.entries = [holders[seed] for seed in sorted(holders)]


class PreviewedField(forms.CharField):
    """The ids of the entries that a preview showed, in order."""

    widget = forms.HiddenInput

    def prepare_value(self, value: Any) -> Any:
        return " ".join(str(entry.pk) for entry in value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        words = super().clean(value).split()
        if not all(word.isascii() and word.isdigit() and len(word) < 19 for word in words):
            raise forms.ValidationError("That preview could not be read. Look again, then start.")
        return [int(word) for word in words]


class StartForm(forms.Form):
    previewed = PreviewedField()
    day = DayField(label="Played on", error_messages={"required": "Choose the day of play."})

    @classmethod
    def of(cls, stage: Stage, previewed: list[Entry]) -> "StartForm":
        """It does not ask for a day that has been planned."""
        planned = planned_date(stage)
        day = planned or tonights_date(stage.competition.club)
        form = cls(initial={"previewed": previewed, "day": day})
        if planned:
            form.fields["day"].widget = forms.HiddenInput()
        return form

    def answers(self) -> tuple[list[int], date]:
        """A preview is drawn afresh rather than shown again, so an error is a refusal."""
        for errors in self.errors.values():
            raise Refusal(str(errors[0]))
        return self.cleaned_data["previewed"], self.cleaned_data["day"]


class PoolsForm(forms.Form):
    pools = number_field("Pools", 1, ENTRIES_IN_A_COMPETITION // 2)
    order = forms.ChoiceField(label="Deal them", choices=ORDERS.items())


class PartnersForm(forms.Form):
    names = list_field("Players", "One name on each line. They are paired at random.")

    @as_field_error()
    def clean_names(self) -> list[str]:
        return [str(roster) for roster in read_players(self.cleaned_data["names"])]
