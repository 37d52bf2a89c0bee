"""Typing the night's code, and saying how many tables need a card."""

from django import forms

from leagues.models.nights import CODE_LENGTH

MOST_TABLES = 512


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Tonight’s code",
        help_text=f"{CODE_LENGTH} letters, from the organiser.",
        max_length=3 * CODE_LENGTH,
        widget=forms.TextInput(
            attrs={"autocapitalize": "characters", "autocomplete": "off", "spellcheck": "false"}
        ),
    )
    table = forms.IntegerField(label="Your table’s number", min_value=1, max_value=32_000)

    def clean_code(self) -> str:
        return "".join(filter(str.isalpha, self.cleaned_data["code"])).upper()


class TablesForm(forms.Form):
    count = forms.IntegerField(label="Tables in the hall", min_value=1, max_value=MOST_TABLES)


class ReplaceCardsForm(forms.Form):
    replace_cards = forms.BooleanField(
        required=False,
        label="Replace the printed table cards too",
        help_text="With a copy of a card, they could still follow its competition and score on a "
        "club night. The old cards stop at once, and you will have to print new ones.",
    )
