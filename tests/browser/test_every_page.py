"""Opens every page of the site on the narrowest phone, in light and in dark."""

import re

import pytest
from django.http import HttpResponse, HttpResponseNotModified
from django.urls import re_path, resolve
from playwright.sync_api import expect

from pitchleague import urls
from tests.cast import start
from tests.every_page import staged_pages
from tests.every_route import furnish, routes
from tests.requirements import ROOT
from tests.test_outsiders import leads_upward

pytestmark = pytest.mark.drill

NARROWEST = {"width": 320, "height": 640}
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
UNFOLD = "document.querySelectorAll('main details').forEach((each) => { each.open = true; })"
# These only lead on to a page that has its own turn.
REDIRECTS = {"start", "club-start", "private-link", "laptop-open", "laptop-forget-printed"}
TAG = re.compile(r'<(\w+)|\b(class|role|type|aria-invalid)="([^"]*)"')


def faults_of(page, axe):
    """With everything that is folded away open, too."""
    folded = page.evaluate(SIDEWAYS)
    page.evaluate(UNFOLD)
    overhang = max(folded, page.evaluate(SIDEWAYS))
    return axe(page) + [f"scrolls {overhang} px sideways"] * bool(overhang)


def is_a_page(answer):
    return not answer.streaming and answer.content.lower().startswith(b"<!doctype html>")


def route_of(answer):
    return resolve(answer.wsgi_request.path).url_name if answer.status_code != 404 else None


def templates_of(answer):
    return {template.name for template in answer.templates}


def parts_of(answer):
    return {route_of(answer), *templates_of(answer), *TAG.findall(answer.text)}


def with_something_new(staged, already):
    seen = set().union(*map(parts_of, already))
    for name, answer in staged:
        if parts_of(answer) - seen:
            seen |= parts_of(answer)
            yield name, answer


def routes_left_out(answers, checked):
    """A route has no page if it gives a file or a fragment, or takes no GET."""
    shown = {route_of(answer) for answer in checked} | REDIRECTS
    for address, answer in answers.items():
        name = resolve(address).url_name
        is_other = answer.status_code == 200 and not is_a_page(answer)
        if name not in shown and not is_other and not leads_upward(answer):
            yield name


def templates_left_out(checked):
    folder = ROOT / "templates"
    whole_pages = {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*.html")
        if "{% extends " in path.read_text(encoding="utf-8")
    }
    return whole_pages.difference(*map(templates_of, checked))


def show_each(page, staged, settings):
    """The server repeats each answer. Its state is gone, so polls are told of no change."""
    shown = []

    def repeat(request):
        if "text/html" in request.headers.get("Accept", ""):
            return HttpResponse(shown[-1].content)
        return HttpResponseNotModified()

    class Urls:
        urlpatterns = (re_path("^(?!static/)", repeat), *urls.urlpatterns)

    settings.ROOT_URLCONF = Urls
    for name, answer in staged:
        shown.append(answer)
        page.goto(answer.wsgi_request.get_full_path())
        yield name


@pytest.mark.starts_first
@pytest.mark.parametrize("repeats", [False, pytest.param(True, marks=pytest.mark.soak)])
def test_no_page_scrolls_sideways_or_fails_axe(
    new_page, sign_in, axe, axe_source, desk, club, owner, settings, repeats
):
    """Without `repeats`, a staged page is skipped if it has no markup that the others lack."""
    furnished = furnish(club)
    addresses = [furnished.address(route) for route in routes() if not route.startswith("api/")]
    answers = {address: desk.get(address) for address in addresses}
    live = {at: got for at, got in answers.items() if got.status_code == 200 and is_a_page(got)}
    staged = [(name, got) for name, got in staged_pages(owner, furnished) if is_a_page(got)]
    if not repeats:
        staged = list(with_something_new(staged, live.values()))
    checked = [*live.values(), *(answer for _, answer in staged)]
    left_out = {*routes_left_out(answers, checked), *templates_left_out(checked)}
    faults = [f"{each} needs a scene in tests/every_page.py" for each in sorted(left_out)]

    page = new_page(NARROWEST)
    page.add_init_script(axe_source)
    sign_in(page, owner)
    for address in live:
        page.goto(address)
        faults += [f"{address} {fault}" for fault in faults_of(page, axe)]
    for name in show_each(page, staged, settings):
        faults += [f"{name}: {page.url} {fault}" for fault in faults_of(page, axe)]

    assert not faults, "\n".join(faults)


def test_the_open_switcher_fits_long_names_and_passes_axe(new_page, sign_in, axe, club, owner):
    leagues = [start(club, name=f"{each}{'w' * 39}") for each in "AB"]
    page = new_page(NARROWEST)
    sign_in(page, owner)
    page.goto(leagues[0].url("manage"))

    page.locator(".switcher summary").click()

    expect(page.get_by_role("link", name=leagues[1].name)).to_be_in_viewport(ratio=1)
    assert faults_of(page, axe) == []


def test_the_check_sees_faults_that_are_planted(new_page, axe):
    page = new_page(NARROWEST)
    page.goto("/no-such-page/")
    page.evaluate("""() => {
      const main = document.querySelector("main");
      main.insertAdjacentHTML("beforeend", "<details><summary>More</summary><input></details>");
      main.querySelector("input").style.cssText = "min-width: 400px";
      main.querySelector("h1").style.color = "#222";
    }""")

    found = [fault.split(" at ")[0] for fault in faults_of(page, axe)]

    assert found[:-1] == ["dark: color-contrast", "light: label"]
    assert found[-1].endswith("px sideways")
