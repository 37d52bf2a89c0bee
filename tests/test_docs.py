"""The manual names only files and headings that exist, and its help pages need no terminal."""

import re
from functools import cache
from urllib.parse import urlsplit

from pitchleague.help.pages import DOCS, INDEX, anchor_headings, link_targets, page_names, parse
from tests.browser.camera import FOLDER
from tests.browser.screenshots import PICTURES
from tests.requirements import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FOLDERS = r"\.ci|docker|docs|leagues|pitchleague|scoring|templates|tests"
# Not the end of an address or of another path.
SOURCE_PATH = re.compile(rf"(?<![\w/.-])(?:{FOLDERS})/[\w/.-]*")
# What docs/development.md has its reader create.
EXAMPLES = re.compile("trophies|neighbours")
FOR_PROGRAMMERS = re.compile(
    r"""/api/ | \b(?:GET|POST|PUT|PATCH|DELETE)\b | [{}] | \bJSON\b  # Routes and their bodies.
    | ```\w | (?:^|`)(?:pitchleague|python|pipx|curl|docker)[ ] | `make[ ]  # Commands.
    | (?<![\w-])--[a-z] | \bPITCHLEAGUE_  # Options and settings.
    """,
    re.VERBOSE,
)
ONE_PASTED_LINE = re.compile(r"```sh\n.*\n```")


def exists(path):
    """A template may go by the name that `render` takes."""
    return (ROOT / path).exists() or (ROOT / "templates" / path).is_file()


def test_every_source_path_in_the_manual_exists():
    named = {
        (page.name, path.rstrip("."))
        for page in PAGES
        for path in SOURCE_PATH.findall(page.read_text(encoding="utf-8"))
        if not EXAMPLES.search(path)
    }

    assert ("architecture.md", "leagues/core/writes.py") in named
    assert sorted((page, path) for page, path in named if not exists(path)) == []


def test_every_link_in_the_manual_works_on_github():
    anchors = cache(lambda page: {heading.anchor for heading in anchor_headings(parse(page))})

    def works(page, link):
        target = (page.parent / link.path).resolve() if link.path else page
        return target.exists() and (not link.fragment or link.fragment in anchors(target))

    links = [(page, urlsplit(address)) for page in PAGES for address in link_targets(parse(page))]
    relative = [(page, link) for page, link in links if not link.scheme]

    assert len(relative) > 100
    assert [(page.name, link.geturl()) for page, link in relative if not works(page, link)] == []


def test_no_help_page_holds_an_api_route_json_or_a_command():
    """The one exception is the line that starts Pitchleague on a Mac or Linux."""
    pages = {name: (DOCS / f"{name}.md").read_text("utf-8") for name in (INDEX, *page_names())}
    pages["laptop"] = ONE_PASTED_LINE.sub("", pages["laptop"], count=1)
    lines = [(name, line) for name, text in pages.items() for line in text.splitlines()]

    assert [(name, line) for name, line in lines if FOR_PROGRAMMERS.search(line)] == []


def test_the_pictures_are_those_that_make_screenshots_takes():
    assert {path.name for path in FOLDER.iterdir()} == set(PICTURES)
