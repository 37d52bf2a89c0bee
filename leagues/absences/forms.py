"""The organiser's forms for substitutes and email, and a player's answer."""

from django import forms

from leagues.core.fields import DayField, name_field
from pitchleague.plumbing.edit_forms import EditForm


class SubstituteForm(forms.Form):
    name = name_field(widget=forms.TextInput({"list": "members", "autocomplete": "off"}))
    phone = forms.CharField(required=False, max_length=40)
    email = forms.EmailField(required=False, max_length=254)


class SettingsForm(EditForm):
    reminds = forms.BooleanField(
        required=False,
        label="Remind everyone who is expected, the day before each night",
    )
    asks_at_once = forms.BooleanField(
        required=False, label="Ask substitutes as soon as someone can’t make it"
    )


class NightForm(forms.Form):
    night = DayField()


class AnswerForm(NightForm):
    competition = forms.SlugField()
    answer = forms.SlugField()
