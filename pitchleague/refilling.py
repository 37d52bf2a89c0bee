"""Puts posted values back into a form of a rendered page."""

from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from itertools import accumulate
from urllib.parse import unquote, urljoin, urlsplit

Typed = dict[str, list[str]]
Edit = tuple[int, int, str]  # Start, end, and what goes between them.

_NEVER_FILLED = {"hidden", "password", "file", "submit", "button"}


@dataclass
class _Tag:
    kind: str
    attributes: dict[str, str | None]
    start: int
    end: int
    closed_at: int = 0  # Where a textarea's text ends.

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default) or ""

    def with_attribute(self, name: str, value: str | bool) -> Edit:
        others = {key: text for key, text in self.attributes.items() if key != name}
        if value is not False:
            others[name] = None if value is True else value
        written = (
            key if text is None else f'{key}="{escape(text)}"' for key, text in others.items()
        )
        return self.start, self.end, f"<{' '.join([self.kind, *written])}>"


@dataclass
class _Form:
    action: str
    details: list[_Tag]  # The <details> around it.
    controls: list[_Tag] = field(default_factory=list)


class _FormFinder(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.forms: list[_Form] = []
        self._open: _Form | None = None
        self._details: list[_Tag] = []
        self._lines = [0, *accumulate(len(line) + 1 for line in html.split("\n"))]
        self.feed(html)

    def _at(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = _Tag(tag, dict(attrs), self._at(), self._at() + len(self.get_starttag_text() or ""))
        if tag == "details":
            self._details.append(found)
        elif tag == "form" and found.get("method").lower() == "post":
            self._open = _Form(found.get("action"), self._details.copy())
            self.forms.append(self._open)
        elif self._open and tag in ("input", "textarea", "select", "option"):
            self._open.controls.append(found)

    def handle_endtag(self, tag: str) -> None:
        if tag == "details":
            del self._details[-1:]
        elif tag == "form":
            self._open = None
        elif tag == "textarea" and self._open and self._open.controls:
            self._open.controls[-1].closed_at = self._at()


def refill(html: str, page: str, action: str, typed: Typed) -> str:
    """Fill in the form that posts to the path `action`, on the page at the path `page`.

    A form whose hidden fields have changed is about something else, and is left as it is.
    """
    for form in _FormFinder(html).forms:
        if unquote(urlsplit(urljoin(page, form.action)).path) == action and _same(form, typed):
            edits = [tag.with_attribute("open", True) for tag in form.details] + _edits(form, typed)
            for start, end, text in sorted(edits, reverse=True):
                html = html[:start] + text + html[end:]
            break
    return html


def _same(form: _Form, typed: Typed) -> bool:
    return all(
        control.get("value") in typed.get(control.get("name"), [])
        for control in form.controls
        if control.get("type") == "hidden" and control.get("name") != "csrfmiddlewaretoken"
    )


def _edits(form: _Form, typed: Typed) -> list[Edit]:
    left = {name: values.copy() for name, values in typed.items()}
    edits: list[Edit] = []
    chosen: list[str] | None = None
    for control in form.controls:
        name, kind = control.get("name"), control.get("type", control.kind)
        if kind == "select":
            chosen = typed.get(name)
        elif kind == "option":
            if chosen is not None and "value" in control.attributes:
                edits.append(control.with_attribute("selected", control.get("value") in chosen))
        elif kind in _NEVER_FILLED or "disabled" in control.attributes:
            continue
        elif kind in ("checkbox", "radio"):
            ticked = control.get("value", "on") in typed.get(name, [])
            edits.append(control.with_attribute("checked", ticked))
        elif left.get(name) and kind == "textarea":
            # Browsers drop a textarea's first newline.
            edits.append((control.end, control.closed_at, "\n" + escape(left[name].pop(0))))
        elif left.get(name):
            edits.append(control.with_attribute("value", left[name].pop(0)))
    return edits
