"""Forms that add, change, replace and withdraw entries, and adjust their points."""

from dataclasses import replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.dateformat import format as formatted

from leagues.competitions.queries import matches_in_doubt
from leagues.competitions.services.stages import MOST_POINTS, stage_of
from leagues.core import fields
from leagues.core.fields import DayField, Kind, list_field, name_field, number_field
from leagues.core.names import NameIndex
from leagues.core.rosters import Roster, read_players
from leagues.models import Competition, Entry, Stage
from pitchleague.plumbing.edit_forms import EditForm
from scoring.engine.wording import listed


class AddEntriesForm(forms.Form):
    def __init__(self, data: Any, *, competition: Competition, divisions: list[str]) -> None:
        super().__init__(data)
        self.kind = Kind(competition.entry_kind)
        self.fields["names"] = list_field(f"Add {self.kind.label}", fields.LIST_HINTS[self.kind])
        self.divisions = divisions
        if divisions:
            self.fields["division"] = name_field("Division")

    def clean_division(self) -> str:
        """Alone in a division, they would have nobody to play."""
        typed: str = self.cleaned_data["division"]
        is_alone = len(self.cleaned_data.get("names", "").strip().splitlines()) == 1
        if is_alone and not NameIndex(self.divisions).get(typed):
            raise ValidationError(
                f"There is no division called {typed}. Type {listed(self.divisions, 'or')}, "
                "or add at least two to start a new one."
            )
        return typed

    def rosters(self) -> list[Roster]:
        division = self.cleaned_data.get("division", "")
        rosters = fields.read_list(self.cleaned_data["names"], self.kind)
        return [replace(roster, division=division) for roster in rosters]


class RosterForm(EditForm):
    team_name = name_field("Team name", required=False)
    players = list_field("Players", "One on each line, in the order they sit.", required=False)

    def __init__(self, data: Any, *, competition: Competition, entry: Entry | None = None) -> None:
        super().__init__(data)
        if entry:
            players = "\n".join(map(str, entry.players))
            self.initial = {"team_name": entry.team_name, "players": players}
            self.fields["mends_spelling"] = forms.BooleanField(
                label="The team name was misspelt: mend it in past matches too", required=False
            )
            self.order_fields(["team_name", "mends_spelling"])
        if competition.entry_kind == Kind.PLAYER:
            self.fields = {"players": name_field("Player")}

    def clean(self) -> None:
        if not self.errors and not any(map(self.cleaned_data.get, ("players", "team_name"))):
            raise ValidationError("Give the players, a team name, or both.")

    def roster(self) -> Roster:
        names = tuple(str(player) for player in read_players(self.cleaned_data["players"]))
        return Roster(names, self.cleaned_data.get("team_name", ""))


class DivisionsForm(EditForm):
    def __init__(self, data: Any, *, stage: Stage) -> None:
        super().__init__(data)
        places = stage.places.select_related("entry")
        self.entries = {f"entry_{place.entry.number}": place.entry for place in places}
        for name, place in zip(self.entries, places, strict=True):
            self.fields[name] = name_field(place.entry.name, initial=place.pool, required=False)

    def divisions(self) -> dict[Entry, str]:
        return {entry: self.cleaned_data[name] for name, entry in self.entries.items()}


class InDoubtForm(forms.Form):
    """Asks by name about each match that those who are leaving may have played on paper."""

    answers = (("played", "Played: keep it open for its slip"), ("not", "Not played"))

    def __init__(self, data: Any, *, leaver: Entry, **rest: Any) -> None:
        super().__init__(data, **rest)
        self._in_doubt = matches_in_doubt(stage_of(leaver), leaver)
        for match, assumed in self._in_doubt.items():
            when = ", ".join(filter(None, [match.round_name, formatted(match.night, "M j")]))
            self.fields[f"match_{match.number}"] = forms.ChoiceField(
                label=f"{when}: {match.versus} has no result",
                choices=self.answers,
                initial="played" if assumed else "not",
                required=False,
                widget=forms.RadioSelect,
            )

    def played(self) -> list[int]:
        """A match that the page did not ask about gets its usual answer."""
        names = {match.number: f"match_{match.number}" for match in self._in_doubt}
        answers = {n: self.cleaned_data[name] or self[name].initial for n, name in names.items()}
        return [number for number, answer in answers.items() if answer == "played"]


class ReplaceForm(InDoubtForm, RosterForm):
    """Who takes over an entry's place."""


class ChangeRosterForm(InDoubtForm, RosterForm):
    answers = (
        ("played", "Already played: it keeps the old names"),
        ("not", "Not played yet: it takes the new ones"),
    )


class WithdrawForm(InDoubtForm):
    void_results = forms.TypedChoiceField(
        label="Their results so far",
        choices=[("keep", "Stand"), ("void", "No longer count, for them or their opponents")],
        initial="keep",
        coerce=lambda choice: choice == "void",
        widget=forms.RadioSelect,
    )


class AdjustmentForm(forms.Form):
    points = number_field("Points", -MOST_POINTS, MOST_POINTS, "With a minus sign to deduct.")
    reason = forms.CharField(max_length=200, help_text="The standings show this to everyone.")


class NightTotalForm(forms.Form):
    day = DayField(label="Night")
    points = number_field("Points", -MOST_POINTS, MOST_POINTS)
