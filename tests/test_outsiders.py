"""Walks every route of the URL configuration, so that a new one cannot be forgotten."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client

from leagues.backups.archive.contents import TABLES
from leagues.core.names import CLUB_PAGES
from leagues.models import Club, Invitation, Upload
from pitchleague.accounts.models import User
from pitchleague.accounts.tokens import issue_token
from pitchleague.plumbing.copies import copy_database
from pitchleague.plumbing.notes import read_notes
from tests.cast import scheduled, start
from tests.every_route import PARAMETER, furnish, routes
from tests.leagues.laptop.scenes import become_a_laptop, join_networks

WRITES = ("POST", "PUT", "PATCH", "DELETE")
REFUSED = {401, 403, 404, 405}
# Enough to get past the forms of the worst things that could be done.
BODY = {"name": "Elks", "names": "Intruder", "confirmed": "yes", "entry": 1, "points": 5}
BODY |= {"id": str(uuid4()), "choice": "both", "seating": [1, 2, 3, 0]}
A_HAND = {"after": None, "line": {"adjust": [5, 0]}}
# Each names a row anywhere on the site, not one within the club in the address.
ROW_IDS = {"player", "first", "membership", "invitation", "house_rules", "adjustment", "total"}
ROW_IDS |= {"payment", "line", "prize", "upload", "batch", "notice", "sign_up"}
NEEDS_A_KEY = {"key", "token"}
QUICK_GAMES_ONLY = {"g/<uuid:game_id>/share/", "g/<uuid:game_id>/revoke/"}
AT_THE_LAPTOP_ONLY = ("laptop/copies/", "laptop/password/")
# The same page for every game, so that a phone can keep it. The game comes from pad/state/.
EMPTY_SHELL = "g/<uuid:game_id>/pad/"


@pytest.fixture
def furnished(club):
    return furnish(club)


@pytest.fixture(params=["stranger", "another club's owner"])
def visitor(request, outsider):
    if request.param == "stranger":
        return Client()
    client = Client(HTTP_AUTHORIZATION=f"Bearer {issue_token(outsider, 'tests')}")
    client.force_login(outsider)
    return client


def everything_of(club):
    rows = [
        list(table.model.objects.filter(**{table.club: club.pk}).order_by("pk").values())
        for table in TABLES
        if table.club
    ]
    others = (Invitation.objects, Upload.objects, club.memberships)
    tokens = club.memberships.get().user.api_tokens
    return [*rows, *(list(manager.values()) for manager in (*others, tokens))]


def send(client, method, route, address):
    if method == "GET":
        return client.get(address)
    if method == "POST" and not route.startswith("api/"):
        return client.post(address, BODY)
    return getattr(client, method.lower())(address, BODY | A_HAND, content_type="application/json")


def shown(response):
    return response.getvalue().decode(errors="replace") + str(response.headers)


def is_refusal(response):
    to_sign_in = response.status_code == 302 and response.url.startswith("/account/sign-in/")
    return response.status_code in REFUSED or to_sign_in or leads_upward(response)


def leads_upward(response):
    """A button's address, opened as a page, leads to the page above it, which has its own turn."""
    asked = response.wsgi_request
    upward = response.status_code == 302 and asked.path.startswith(response.url)
    return upward and _takes_no_get(asked)


def _takes_no_get(request):
    view, arguments, keywords = request.resolver_match
    return request.method == "GET" and view(request, *arguments, **keywords).status_code == 405


def of_a_club():
    return [route for route in routes() if "<slug:club>" in route or "game_id" in route]


def of_a_laptop():
    return [route for route in routes() if route.startswith("laptop/")]


def test_the_owner_finds_something_at_every_address(desk, furnished):
    """Or the other walks would be knocking at doors that are not there."""
    statuses = {
        route: desk.get(furnished.address(route)).status_code
        for route in routes()
        if route not in QUICK_GAMES_ONLY and not NEEDS_A_KEY & set(PARAMETER.findall(route))
    }

    missing = {route: code for route, code in statuses.items() if code == 404 or code >= 500}
    assert missing == dict.fromkeys(of_a_laptop(), 404)  # This site is hosted.


@pytest.mark.drill
def test_nobody_changes_a_public_club_or_reads_its_secrets(club, furnished, visitor):
    before, faults = everything_of(club), []
    for route in routes():
        if route == "account/sign-out/":
            continue
        is_api = route.startswith("api/")
        for method in ("GET", *WRITES) if is_api else ("GET", "POST"):
            response = send(visitor, method, route, furnished.address(route))
            guarded = "manage/" in route or (is_api and method != "GET" and route in of_a_club())
            if guarded and not is_refusal(response):
                faults.append(f"{method} {route} answered {response.status_code}")
            text = shown(response)
            faults += [f"{route} shows {secret}" for secret in furnished.secrets if secret in text]

    assert faults == []
    assert everything_of(club) == before


@pytest.mark.drill
def test_a_private_club_shows_nothing_at_all(club, furnished, visitor):
    Club.objects.filter(pk=club.pk).update(visibility=Club.Visibility.LINK)

    responses = {route: visitor.get(furnished.address(route)) for route in routes()}

    assert [route for route in of_a_club() if not is_refusal(responses[route])] == [EMPTY_SHELL]
    assert "Ann" not in shown(responses[EMPTY_SHELL])
    assert [route for route, response in responses.items() if "Elks" in shown(response)] == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has a laptop's copies.")
def test_a_laptops_pages_let_nobody_else_read_or_change_a_club(
    club, owner, desk, furnished, visitor, settings, monkeypatch, tmp_path
):
    become_a_laptop(settings, monkeypatch, tmp_path)
    desk.get("/laptop/poster/")
    join_networks(monkeypatch, {"wlan0": "192.168.1.6"})
    [note] = read_notes("printed-")
    copy, before, faults = copy_database("daily"), everything_of(club), []
    body = {"account": owner.pk, "password": "left-bower-2027", "note": note}
    for route in of_a_laptop():
        address = furnished.address(route, name=copy.stem) + f"?club={club.slug}"
        for response in (visitor.get(address), visitor.post(address, body)):
            text = shown(response)
            faults += [f"{route} shows {s}" for s in (*furnished.secrets, "Elks") if s in text]
            is_barred = response.status_code == 403
            if response.status_code == 404 or is_barred != route.startswith(AT_THE_LAPTOP_ONLY):
                faults.append(f"{route} answered {response.status_code}")

    assert faults == []
    assert everything_of(club) == before
    assert read_notes("printed-")[note]
    assert User.objects.get(pk=owner.pk).password == owner.password


def test_ones_own_club_is_no_way_to_anothers_rows(client, club, furnished, outsider):
    own = scheduled(start(outsider.memberships.get().club, names=["W & X", "Y & Z"]))
    client.force_login(outsider)
    before, faults = everything_of(club), []
    for route in of_a_club():
        if ROW_IDS & set(PARAMETER.findall(route)):
            address = furnished.address(route, club=own.club.slug, competition=own.slug)
            answers = {method: send(client, method, route, address) for method in ("GET", *WRITES)}
            faults += [f"{verb} {route}" for verb, got in answers.items() if got.status_code < 300]

    assert faults == []
    assert everything_of(club) == before


def test_no_competition_can_take_the_address_of_a_clubs_page():
    under_a_club = (route.split("/")[2] for route in routes() if route.startswith("c/<slug:club>/"))

    assert set(under_a_club) - {"", "<slug:competition>"} == CLUB_PAGES
