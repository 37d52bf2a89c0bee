"""The real help, and the links to it from the site's pages."""

import re
import tomllib
from collections import Counter

from django.urls import get_resolver

from pitchleague.help.pages import page_names
from pitchleague.help.sections import SECTION_OF_ROUTE, SECTIONS, help_address
from tests.help_links import follow_help_links
from tests.requirements import ROOT

FILES_AND_FRAGMENTS = """healthz manifest service-worker pad-script home-script help-picture
    game-fragment pad-state manage-live embed-bracket calendar entry-calendar sample-file export
    club-export club-backup download-copy download-bracket table-cards-pdf report-pdf fee-statement
    """


def route_names(patterns):
    for pattern in patterns:
        if not hasattr(pattern, "url_patterns"):
            yield pattern.name
        elif not str(pattern.pattern).startswith("api/"):
            yield from route_names(pattern.url_patterns)


def test_every_page_has_one_section():
    """A new route goes in SECTIONS, in pitchleague/help/sections.py."""
    pages = set(route_names(get_resolver().url_patterns)) - set(FILES_AND_FRAGMENTS.split())
    listed = Counter(" ".join(SECTIONS.values()).split())

    assert pages - set(SECTION_OF_ROUTE) == set()
    assert [route for route, times in listed.items() if times > 1 or route not in pages] == []


def test_every_link_anchor_and_picture_in_the_help_leads_somewhere(client, db):
    def get(path):
        response = client.get(path)
        return response.status_code, response.getvalue()

    opened, faults = follow_help_links(get)

    assert faults == []
    assert opened > {f"/help/{name}/" for name in page_names()} > {"/help/scoring/"}


def test_a_page_links_to_its_own_section_and_an_error_to_the_index(desk, league):
    def help_link(path):
        return re.search(r'<a[^>]* href="([^"]+)"[^>]*>Help</a>', desk.get(path).text)[1]

    for route in ("competition", "schedule", "manage-schedule", "tv"):
        assert help_link(league.url(route)) == help_address(route) != "/help/"
    assert help_link("/no-such-page/") == "/help/"


def test_the_docker_build_is_given_all_that_the_wheel_carries():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    carried = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    given = (ROOT / ".dockerignore").read_text(encoding="utf-8").split()

    assert "docs" in carried
    assert [folder for folder in carried if f"!{folder}" not in given] == []
