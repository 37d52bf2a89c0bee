"""What a browser without JavaScript would post for each button of a page."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from django.urls import resolve


@dataclass
class Button:
    address: str
    fields: dict  # A list of values for each name.
    label: str = ""

    @property
    def route(self):
        return resolve(urlsplit(self.address).path).url_name


@dataclass
class _Form:
    attributes: dict
    fields: dict = field(default_factory=dict)


class _Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.named, self.buttons = {}, []
        self._form = self._select = self._text = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self._form = self.named[given.get("id")] = _Form(given)
        elif tag == "button" and given.get("type") != "button":
            self._text = [""]
            self.buttons.append((self._form, given, self._text))
        elif tag == "option" and self._select is not None:
            if "selected" in given or not self._select:
                self._select[:] = [given.get("value", "")]
        elif self._form and "name" in given and "disabled" not in given:
            self._read(tag, given, self._form.fields.setdefault(given["name"], []))

    def _read(self, tag, given, values):
        if tag == "select":
            self._select = values
        elif tag == "textarea":
            self._text = values
            values.append("")
        elif given.get("type") not in {"checkbox", "radio", "file"}:
            values.append(given.get("value", ""))
        elif "checked" in given:
            values.append(given.get("value", "on"))

    def handle_data(self, data):
        if self._text is not None:
            self._text[-1] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif tag in {"select", "textarea", "button"}:
            self._select = self._text = None


def buttons_on(page):
    """`page` is a response of the test client's."""
    reader, here, found = _Reader(page.text), page.wsgi_request.get_full_path(), []
    for around, given, [label] in reader.buttons:
        form = reader.named.get(given["form"]) if "form" in given else around
        if form and form.attributes.get("method") == "post":
            address = urljoin(here, given.get("formaction") or form.attributes.get("action", ""))
            own = {given["name"]: [given.get("value", "")]} if "name" in given else {}
            found.append(Button(address, form.fields | own, label))
    return found


def button_on(page, route, label=""):
    found = [each for each in buttons_on(page) if each.route == route and label in each.label]
    assert found, f"{page.wsgi_request.path} has no button “{label}” for {route}"
    return found[0]
