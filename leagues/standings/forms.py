"""The order that an organiser gives to entries that share a place."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from leagues.models import Entry


def tie_name(entries: Sequence[Entry]) -> str:
    """Sent with the form, so that one sent after the table has changed decides no other tie."""
    return " ".join(map(str, sorted(entry.number for entry in entries)))


class TieForm(forms.Form):
    """Asks for each entry's place. Once it is valid, `order` holds them best first."""

    def __init__(self, data: Mapping[str, Any] | None, entries: Sequence[Entry], rank: int) -> None:
        super().__init__(data)
        self.rank, self.order, self.tie = rank, list(entries), tie_name(entries)
        for place, entry in enumerate(entries, start=rank):
            self.fields[f"place_{entry.number}"] = forms.IntegerField(
                label=entry.name, initial=place, min_value=rank, max_value=rank + len(entries) - 1
            )

    def clean(self) -> None:
        places = self.cleaned_data
        if self.errors:
            return
        if len(set(places.values())) < len(places):
            raise forms.ValidationError("Give each of them a different place.")
        self.order.sort(key=lambda entry: places[f"place_{entry.number}"])
