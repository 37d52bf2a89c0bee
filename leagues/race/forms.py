"""The form for the race's settings."""

from django import forms

from leagues.competitions.forms import playoff_places_field
from pitchleague.plumbing.edit_forms import EditForm


class RaceForm(EditForm):
    places = playoff_places_field()
    enabled = forms.BooleanField(
        label="Show who is in, who is out, the chances and what each needs", required=False
    )
