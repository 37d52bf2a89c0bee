"""A page left open in a browser's tab, whose forms can be sent later as the browser would."""

from html.parser import HTMLParser


class Tab(HTMLParser):
    def __init__(self, client, address, response=None):
        super().__init__()
        self.client, self.address, self.forms = client, address, []
        self.response = response or client.get(address)
        assert self.response.status_code == 200
        self._select = self._textarea = None
        self.feed(self.response.text)

    def send(self, having, **typed):
        """Send the form that has the field `having`. Typing None unticks a box."""
        action, fields = next(form for form in self.forms if having in form[1])
        data = {name: value for name, value in (fields | typed).items() if value is not None}
        response = self.client.post(
            action or self.address, data, headers={"Referer": self.address}, follow=True
        )
        chain = response.redirect_chain
        return Tab(self.client, chain[-1][0] if chain else self.address, response)

    def agreed(self):
        """Go ahead, if the page says that the schedule will change."""
        return self.send("agreed") if any("agreed" in form for _, form in self.forms) else self

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((given.get("action"), {}))
        elif self.forms and (name := self._select if tag == "option" else given.get("name")):
            self._read(self.forms[-1][1], tag, name, given)

    def _read(self, fields, tag, name, given):
        fields.setdefault(name, None)
        if tag == "select":
            self._select = name
        elif tag == "textarea":
            self._textarea = name
        elif tag == "option":
            if "selected" in given or fields[name] is None:
                fields[name] = given["value"]
        elif given.get("type") not in {"checkbox", "radio"}:
            fields[name] = given.get("value", "")
        elif "checked" in given:
            fields[name] = given.get("value", "on")

    def handle_data(self, data):
        if self._textarea:
            self.forms[-1][1][self._textarea] = data.removeprefix("\n").replace("\n", "\r\n")
            self._textarea = None
