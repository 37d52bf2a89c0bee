"""Forms about a club and its players."""

from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from leagues.core.fields import NameChoiceField, as_field_error, list_field, name_field
from leagues.core.names import name_key
from leagues.core.rosters import Roster, read_rosters
from leagues.models import Club
from pitchleague.plumbing.edit_forms import EditForm
from scoring.rules_form import HouseRulesForm


def _time_zones() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone)
    return [(zone, zone.replace("_", " ")) for zone in ("UTC", *places)]


class ClubForm(EditForm):
    name = name_field("Club name")
    time_zone = forms.ChoiceField(choices=_time_zones, help_text="Decides when a night ends.")
    visibility = forms.ChoiceField(
        label="Who can look",
        choices=Club.Visibility,
        initial=Club.Visibility.PUBLIC,
        widget=forms.RadioSelect,
        help_text="Contact details and money are never shown to anyone but organisers.",
    )


class NamedRulesForm(EditForm, HouseRulesForm):
    name = name_field("Name of these rules")


class AddPlayersForm(forms.Form):
    names = list_field(
        "Add players or partnerships",
        "One name on each line, or a pair such as Ann & Cal. You can paste a whole list.",
    )

    @as_field_error()
    def clean_names(self) -> list[Roster]:
        return read_rosters(self.cleaned_data["names"])


class PlayerForm(EditForm):
    name = name_field(help_text="A new name also shows on past score sheets.")
    email = forms.EmailField(required=False, max_length=254)
    phone = forms.CharField(required=False, max_length=40)
    retired = forms.BooleanField(
        label="Retired: keep the results, but leave out of new seasons", required=False
    )


class MergeForm(forms.Form):
    def __init__(self, data: Any, *, others: QuerySet[Any]) -> None:
        super().__init__(data)
        self.fields["into"] = NameChoiceField(others, label="Is the same as")


class TypeTheNameForm(forms.Form):
    """Guards a deletion: the person must type the name of what is deleted."""

    name = forms.CharField()

    def __init__(self, data: Any, *, expected: str) -> None:
        super().__init__(data)
        self.expected = expected
        self.fields["name"].label = f"Type “{expected}” to go on"

    def clean_name(self) -> None:
        if name_key(self.cleaned_data["name"]) != name_key(self.expected):
            raise ValidationError("That is not the name, so nothing was deleted.")


class ReplaceCardsForm(forms.Form):
    replace_cards = forms.BooleanField(
        required=False,
        label="Replace the printed table cards and players’ personal links too",
        help_text="With a copy of a card, they could still follow its competition and score on a "
        "club night. With a personal link, they could answer for that player. The old ones stop "
        "at once, and you will have to give out new ones.",
    )
