"""The form for who stays for the consolation."""

from typing import Any

from django import forms

from leagues.core.names import in_name_order
from leagues.knockouts.consolation.queries import candidates
from leagues.knockouts.queries import left_out
from leagues.models import Entry, Stage
from pitchleague.plumbing.edit_forms import EditForm


class LeftOutForm(EditForm):
    """A tick beside each name. Someone who was not on the page stays in."""

    def __init__(self, data: Any, *, main: Stage) -> None:
        super().__init__(data)
        entries, gone = in_name_order(candidates(main), str), left_out(main)
        self._entries = {f"out_{entry.number}": entry for entry in entries}
        for name, entry in self._entries.items():
            self.fields[name] = forms.BooleanField(label=entry.name, required=False)
            self.initial[name] = entry.number in gone

    @property
    def entries(self) -> list[Entry]:
        return [entry for name, entry in self._entries.items() if self.cleaned_data[name]]
