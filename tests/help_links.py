"""Follows every link, anchor and picture of the help, as a reader with no internet would."""

from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from pitchleague.help.sections import SECTIONS, section_address


class Page(HTMLParser):
    def __init__(self, body):
        super().__init__()
        self.ids, self.links = set(), []
        self.feed(body.decode())

    def handle_starttag(self, tag, attributes):
        self.ids |= {value for name, value in attributes if name == "id"}
        self.links += [value for name, value in attributes if name in ("href", "src")]


def follow_help_links(get):
    """`get(path)` gives a status and a body. Returns the paths that were opened, and the faults.

    It starts from the sections that the site's pages link to. Links to other sites are left alone.
    """
    get, read = cache(get), cache(Page)
    waiting = [("sections.py", section_address(section)) for section in SECTIONS]
    opened, faults = set(), []
    while waiting:
        source, address = waiting.pop()
        path, anchor = urldefrag(address)
        status, body = get(path)
        if status != 200 or (path.endswith(".png") and not body.startswith(b"\x89PNG")):
            faults.append(f"{source} links to {address}, which answers {status}")
            continue
        if anchor and unquote(anchor) not in read(body).ids:
            faults.append(f"{source} links to {address}, which has no such heading")
        if path not in opened and path.startswith("/help/") and path.endswith("/"):
            links = [link for link in read(body).links if not urlsplit(link).scheme]
            waiting += [(path, urljoin(path, link)) for link in links]
        opened.add(path)
    return opened, faults
