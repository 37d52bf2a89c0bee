"""Who goes through, of those who are level for the last place."""

from typing import Any

from django import forms

from leagues.formats.qualifying import CutTie
from leagues.knockouts.qualifying import Qualifiers


class CutTieForm(forms.Form):
    """Its button names the tie, so one sent after the table has changed decides no other."""

    def __init__(self, data: Any, qualifiers: Qualifiers, tie: CutTie) -> None:
        numbers, names = qualifiers.table.numbers, qualifiers.table.names
        self.level = sorted(numbers[entry] for entry in tie.level)
        self.tie, self.words = "-".join(map(str, self.level)), qualifiers.in_words(tie)
        self.decided = [numbers[entry] for entry in qualifiers.chosen(tie)]
        bound = data if data.get("tie") == self.tie else None
        super().__init__(bound, auto_id=f"tie-{self.level[0]}-%s")
        self.fields["through"] = forms.TypedMultipleChoiceField(
            label=f"Tick the {tie.places} to go through",
            choices=[(numbers[entry], names[entry]) for entry in tie.level],
            coerce=int,
            initial=self.decided,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
