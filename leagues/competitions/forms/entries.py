"""Forms about who plays in a competition."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from leagues.core.fields import LIST_HINTS, DayField, Kind, list_field, name_field, read_list
from leagues.core.rosters import Roster, read_players
from leagues.models import Competition, Entry, StageEntry
from pitchleague.plumbing.edit_forms import EditForm

_MOST_POINTS = 100_000


class AddEntriesForm(forms.Form):
    def __init__(self, data: Any, *, competition: Competition, divided: bool) -> None:
        super().__init__(data)
        self.kind = Kind(competition.entry_kind)
        self.fields["names"] = list_field(f"Add {self.kind.label}", LIST_HINTS[self.kind])
        if divided:
            self.fields["division"] = name_field("Division")

    def rosters(self) -> list[Roster]:
        division = self.cleaned_data.get("division", "")
        rosters = read_list(self.cleaned_data["names"], self.kind)
        return [replace(roster, division=division) for roster in rosters]


class RosterForm(EditForm):
    team_name = name_field("Team name", required=False)
    players = list_field("Players", "One on each line, in the order they sit.", required=False)

    def __init__(self, data: Any, *, competition: Competition, entry: Entry | None = None) -> None:
        initial = entry and {
            "team_name": entry.team_name,
            "players": "\n".join(map(str, entry.players)),
        }
        super().__init__(data, initial=initial or {})
        if competition.entry_kind == Kind.PLAYER:
            self.fields = {"players": name_field("Player")}

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            raise ValidationError("Give the players, a team name, or both.")

    def roster(self) -> Roster:
        names = tuple(str(player) for player in read_players(self.cleaned_data["players"]))
        return Roster(names, self.cleaned_data.get("team_name", ""))


class DivisionsForm(EditForm):
    def __init__(self, data: Any, *, places: Sequence[StageEntry]) -> None:
        super().__init__(data)
        self.entries = {f"entry_{place.entry.number}": place.entry for place in places}
        for name, place in zip(self.entries, places, strict=True):
            self.fields[name] = name_field(place.entry.name, initial=place.pool, required=False)

    def divisions(self) -> dict[Entry, str]:
        return {entry: self.cleaned_data[name] for name, entry in self.entries.items()}


class WithdrawForm(forms.Form):
    void_results = forms.TypedChoiceField(
        label="Their results so far",
        choices=[("keep", "Stand"), ("void", "No longer count, for them or their opponents")],
        initial="keep",
        coerce=lambda choice: choice == "void",
        widget=forms.RadioSelect,
    )


class AdjustmentForm(forms.Form):
    points = forms.IntegerField(
        help_text="With a minus sign to deduct.", min_value=-_MOST_POINTS, max_value=_MOST_POINTS
    )
    reason = forms.CharField(max_length=200, help_text="The standings show this to everyone.")


class NightTotalForm(forms.Form):
    day = DayField(label="Night")
    points = forms.IntegerField(min_value=-_MOST_POINTS, max_value=_MOST_POINTS)
