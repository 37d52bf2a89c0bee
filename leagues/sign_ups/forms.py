"""The public form, and the organiser's forms for sign-ups."""

from datetime import datetime
from typing import Any

from django import forms

from leagues.core.fields import check_day, name_field, number_field
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.models import Competition, SignUp
from leagues.sign_ups.queries import ClubNames, Kind, is_single
from leagues.sign_ups.services import SIZES
from pitchleague.plumbing.edit_forms import EditForm

WHAT_A_PLACE_IS: dict[str, str] = {
    Kind.PLAYER: "A place is for one player. Two who sign up together take two, or both wait.",
    Kind.PARTNERSHIP: "A place is for one pair. Two people who each want a partner share one.",
    Kind.TEAM: "A place is for one team.",
}
_SECOND_NAME: dict[str, tuple[str, str]] = {
    Kind.PLAYER: ("Coming with (optional)", "You get in together or not at all."),
    Kind.PARTNERSHIP: ("Your partner’s name", "Leave it empty if you want to be given a partner."),
}


class SignUpForm(forms.Form):
    def __init__(self, data: Any = None, *, competition: Competition) -> None:
        super().__init__(data)
        kind, fields = competition.entry_kind, self.fields
        fewest, most = SIZES[kind]
        own_name = forms.TextInput({"autocomplete": "name"})
        fields["name_1"] = name_field("Your full name", widget=own_name)
        for number in range(2, most + 1):
            needed = number <= fewest
            label, hint = _SECOND_NAME.get(kind, (f"Player {number}", ""))
            fields[f"name_{number}"] = name_field(label, help_text=hint, required=needed)
        if kind != Kind.PLAYER:
            fields["team_name"] = name_field("Team name (optional)", required=False)
        fields["email"] = forms.EmailField(
            label="Email (optional)",
            required=False,
            max_length=254,
            help_text="To tell you of a place. Only organisers see your email and phone.",
            widget=forms.EmailInput({"autocomplete": "email"}),
        )
        fields["phone"] = forms.CharField(
            label="Phone (optional)",
            required=False,
            max_length=40,
            widget=forms.TelInput({"autocomplete": "tel"}),
        )

    def clean(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        names = [data.pop(field) for field in self.cleaned_data if field.startswith("name_")]
        return data | {"players": list(filter(None, names))}


class SettingsForm(EditForm):
    """Use it inside `timezone.override`, with the club's time zone."""

    is_open = forms.BooleanField(required=False, label="Sign-up is open")
    places = number_field("Places", 1, ENTRIES_IN_A_COMPETITION, required=False)
    closes_at = forms.DateTimeField(
        required=False,
        label="Closes at",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )

    def __init__(self, data: Any, *, competition: Competition) -> None:
        initial = {
            "is_open": competition.sign_up_open,
            "places": competition.sign_up_places,
            "closes_at": competition.sign_up_closes_at,
        }
        super().__init__(data, initial=initial)
        self.fields["places"].help_text = (
            f"{WHAT_A_PLACE_IS[competition.entry_kind]} Entries that you type in count too. "
            "Empty means no limit. More places go at once to those waiting."
        )
        self.fields["closes_at"].help_text = (
            f"On the club’s clock ({competition.club.time_zone}). "
            "It also closes at the draw or, in a league, when play starts."
        )

    def clean_closes_at(self) -> datetime | None:
        closes_at: datetime | None = self.cleaned_data["closes_at"]
        if closes_at:
            check_day(closes_at.date())
        return closes_at


class SettleForm(forms.Form):
    def __init__(self, data: Any, *, held: SignUp) -> None:
        super().__init__(data)
        self._known, self._people = ClubNames(held.competition.club), list(held.people.all())
        for n, person in enumerate(self._people):
            name = str(person.player or person.name)
            if alike := self._known.like(name):
                self.fields[f"who_{n}"] = forms.ChoiceField(
                    label=f"Who is “{person}”?",
                    choices=[*((it, f"The club’s {it}") for it in alike), ("new", "Someone new")],
                    initial=self._known.same(name),
                    widget=forms.RadioSelect,
                )
            label = "If someone new, their name" if alike else f"Name of “{person}”, who is new"
            self.fields[f"name_{n}"] = name_field(label, initial=person.name)
        if held.competition.entry_kind != Kind.PLAYER and not is_single(held):
            team_name = name_field("Team name", required=False, initial=held.team_name)
            self.fields["team_name"] = team_name

    def clean(self) -> dict[str, Any]:
        data, players = self.cleaned_data, []
        for n in range(len(self._people)):
            who, name = data.get(f"who_{n}", "new"), data.get(f"name_{n}", "")
            if who == "new" and self._known.same(name):
                self.add_error(f"name_{n}", f"The club already has a {name}. Add an initial.")
            players.append(name if who == "new" else who)
        return {"players": players, "team_name": data.get("team_name")}


class PairForm(forms.Form):
    def __init__(self, data: Any, *, others: list[SignUp]) -> None:
        super().__init__(data)
        by_id = {str(each.pk): each for each in others}
        self.fields["other"] = forms.TypedChoiceField(
            label="Partner",
            choices=[(pk, str(each)) for pk, each in by_id.items()],
            coerce=by_id.get,
            error_messages={"invalid_choice": "They no longer want a partner. Choose again."},
        )
