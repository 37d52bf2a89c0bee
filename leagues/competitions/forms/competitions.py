"""Forms that start a competition and change its settings."""

from typing import Any

from django import forms

from leagues.competitions.competition_templates import USUAL_HANDS, Template
from leagues.competitions.services.competitions import Answers
from leagues.competitions.services.schedule import Plan
from leagues.competitions.services.stages import MOST_GAMES
from leagues.core.fields import (
    LIST_HINTS,
    DayField,
    DaysField,
    Kind,
    NameCheckboxesField,
    RulesField,
    list_field,
    name_field,
    read_list,
)
from leagues.core.names import in_name_order
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.formats.deciding import Decide
from leagues.formats.round_robin import MAX_CYCLES
from leagues.models import Club
from leagues.models.stages import formats_with
from pitchleague.plumbing.edit_forms import EditForm
from scoring.rules_form import HouseRulesForm

_TIMES = ("Once", "Twice", "Three times", "Four times")[:MAX_CYCLES]
_KINDS = {
    Kind.PARTNERSHIP: "Pairs",
    Kind.TEAM: "Teams of four, on two tables",
    Kind.PLAYER: "Singles",
}


def _games_field() -> forms.IntegerField:
    return forms.IntegerField(
        label="Games in a match", min_value=1, max_value=MOST_GAMES, initial=1
    )


class ScheduleForm(EditForm):
    first_night = DayField(label="First night", help_text="Later nights fall on the same weekday.")
    cycles = forms.TypedChoiceField(
        label="Everyone meets", choices=list(enumerate(_TIMES, start=1)), coerce=int
    )
    rounds_a_night = forms.IntegerField(
        label="Opponents each night", min_value=1, max_value=20, initial=1
    )
    skip = DaysField(
        label="Dates to skip", required=False, help_text="Such as 2027-03-16, 2027-04-06."
    )


class NewCompetitionForm(forms.Form):
    """Asks only what the template leaves open."""

    name = name_field()

    def __init__(self, data: Any, *, club: Club, template: Template) -> None:
        super().__init__(data)
        self.template = template
        today = tonights_date(club)
        suggestion = f"{template.title} {today.year}"
        self.fields["name"].initial = suggestion
        self._ask_who(club)
        self._ask_how(club)
        if template.has_schedule:
            self.fields.update(ScheduleForm().fields)
            self.fields["first_night"].initial = today

    def _ask_who(self, club: Club) -> None:
        kinds = self.template.entry_kinds
        hint = LIST_HINTS[kinds[0]]
        if len(kinds) > 1:
            choices = [(kind, _KINDS[kind]) for kind in kinds]
            self.fields["entry_kind"] = forms.ChoiceField(label="Played by", choices=choices)
        self.fields["names"] = list_field("Who plays", f"{hint} Or add them later.", required=False)
        if kinds[0] == Kind.PLAYER:
            known: Any = club.players.filter(retired=False)
        else:
            known = club.partnerships.filter(first__retired=False, second__retired=False)
            known = known.select_related("first", "second")
        self.has_members = known.exists()
        self.fields["members"] = NameCheckboxesField(
            known, label="Already in the club", required=False
        )

    def _ask_how(self, club: Club) -> None:
        template = self.template
        self.fields["rules"] = RulesField(club)
        if len(template.formats) > 1:
            pools = formats_with("has_schedule")
            choices = [(way, "Pools" if way in pools else way.label) for way in template.formats]
            self.fields["format"] = forms.ChoiceField(label="Format", choices=choices)
        if template.ends_by == "target":
            self.fields["length"] = forms.IntegerField(
                label="Play to",
                help_text="Leave it empty for the game's own target.",
                required=False,
                min_value=1,
                max_value=10_000,
            )
        if template.ends_by == "hands":
            self.fields["length"] = forms.IntegerField(
                label="Hands in a game", initial=USUAL_HANDS, min_value=1, max_value=200
            )
        if template.ends_by != "target":
            self.fields["moon"] = forms.IntegerField(
                label="Points for a moon",
                help_text="Only for games that have one: here it cannot win outright. "
                "Leave it empty for twice the top bid.",
                required=False,
                min_value=1,
                max_value=10_000,
            )
        if len(template.entry_kinds) > 1:
            self.fields["games"] = _games_field()

    def rosters(self) -> list[Roster]:
        kind = self.cleaned_data.get("entry_kind") or self.template.entry_kinds[0]
        members = [
            Roster(
                (member.first.name, member.second.name)
                if hasattr(member, "first")
                else (member.name,)
            )
            for member in in_name_order(self.cleaned_data["members"])
        ]
        return members + read_list(self.cleaned_data["names"], kind)

    def answers(self) -> Answers:
        given = self.cleaned_data
        asked = ("entry_kind", "format", "length", "moon", "games")
        schedule = {name: given[name] for name in Plan.model_fields if name in given}
        return Answers(
            schedule=Plan(**schedule) if schedule else None,
            **{name: given[name] for name in asked if name in given},
        )


class CopyForm(forms.Form):
    name = name_field("Name of the new one")


class CompetitionForm(EditForm):
    name = name_field(help_text="Its address stays the same.")
    asks_confirmation = forms.BooleanField(
        label="Ask the other side to confirm each result", required=False
    )
    archived = forms.BooleanField(label="It is over: list it under past seasons", required=False)


class MatchLengthForm(EditForm):
    games = _games_field()
    decided_by = forms.TypedChoiceField(
        label="With more than one game",
        choices=[(way.value, way.label) for way in Decide],
        coerce=Decide,
        widget=forms.RadioSelect,
    )


class StageRulesForm(EditForm, HouseRulesForm):
    """The rules that a stage is played by."""


class PickRulesForm(forms.Form):
    def __init__(self, data: Any, *, club: Club) -> None:
        super().__init__(data)
        self.fields["rules"] = RulesField(club)
