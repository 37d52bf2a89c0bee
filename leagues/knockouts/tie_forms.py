"""Who goes through, of those who are level for the last place."""

from typing import Any

from django import forms

from leagues.formats.qualifying import CutTie
from leagues.knockouts.qualifying import Qualifiers
from scoring.engine.wording import listed


class CutTieForm(forms.Form):
    """Its button names the tie, so one sent after the table has changed decides no other."""

    def __init__(self, data: Any, qualifiers: Qualifiers, tie: CutTie) -> None:
        numbers, names = qualifiers.table.numbers, qualifiers.table.names
        self.level = sorted(numbers[entry] for entry in tie.level)
        self.tie, self.words = "-".join(map(str, self.level)), qualifiers.in_words(tie)
        self.decided = [numbers[entry] for entry in qualifiers.chosen(tie)]
        self.decision = "-".join(map(str, sorted(self.decided)))
        self._chosen = [names[entry] for entry in qualifiers.chosen(tie)]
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

    def clean(self) -> None:
        """It replaces only the decision that its page showed."""
        is_change = set(self.cleaned_data.get("through", ())) != set(self.decided)
        if self.decided and is_change and self.data.get("replaces") != self.decision:
            raise forms.ValidationError(
                f"Nothing was saved. The tie has been decided since, for {listed(self._chosen)}. "
                "To change that, send the form again."
            )
