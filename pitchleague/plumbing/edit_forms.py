"""Forms that edit stored values, and put nothing back when they are sent from a stale tab."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.choices import flatten_choices
from django.utils.html import format_html
from pydantic import TypeAdapter, ValidationError

_SHOWN = TypeAdapter(dict[str, list[str]])


class EditForm(forms.Form):
    """Give it today's values as its initial ones, read under the lock when it is posted.

    The page carries the values that it showed. A field that the person left alone takes today's
    value. One that somebody else has changed too is refused, once, with both values in view.
    A template that lays the fields out itself must also print `{{ form.shown }}`.
    """

    def shown(self) -> str:
        values = {name: _as_sent(field, self[name].initial) for name, field in self.fields.items()}
        text = _SHOWN.dump_json({name: value for name, value in values.items() if value}).decode()
        return format_html('<input type="hidden" name="{}" value="{}">', self._shown_name, text)

    def full_clean(self) -> None:
        if not isinstance(self.data, QueryDict) or self._shown_name not in self.data:
            super().full_clean()
            return
        try:
            shown = _SHOWN.validate_json(str(self.data[self._shown_name]))
        except ValidationError:
            super().full_clean()
            self.add_error(None, "Part of the form could not be read. Check it, and save again.")
            return
        data, clashes = self.data.copy(), {}
        for name, field in self.fields.items():
            typed, now = _as_sent(field, self[name].data), _as_sent(field, self[name].initial)
            if typed == shown.get(name, []):
                data.setlist(self.add_prefix(name), now)
            elif now not in (typed, shown.get(name, [])):
                clashes[name] = _in_words(field, now)
        self.data = data
        super().full_clean()
        for name, theirs in clashes.items():
            self.add_error(
                name,
                f"Someone changed this to {theirs} while you had the page open. "
                "Nothing was saved. Save again to replace that with yours.",
            )

    @property
    def _shown_name(self) -> str:
        return self.add_prefix("shown")


def _as_sent(field: forms.Field, value: Any) -> list[str]:
    """What a browser sends for a field that holds this value."""
    if isinstance(field.widget, forms.CheckboxInput):
        return ["on"] if value else []
    formatted = field.widget.format_value(field.prepare_value(value))
    texts = formatted if isinstance(formatted, list) else [formatted or ""]
    return sorted(filter(None, (text.replace("\r\n", "\n").strip() for text in texts)))


def _in_words(field: forms.Field, sent: list[str]) -> str:
    choices: Iterable[tuple[Any, Any]] = flatten_choices(getattr(field, "choices", ()))
    labels = {str(value): label for value, label in choices}
    return ", ".join(f"“{labels.get(text, text)}”" for text in sent) or "nothing"
