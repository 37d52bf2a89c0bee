"""What a site says about its club through the public API, in any release."""

import io
import json

from django.apps import apps
from django.core.management import call_command
from django.test import Client

EXPORTS = ("roster", "schedule", "results", "standings")


def answers(token):
    client = Client(HTTP_HOST="localhost", HTTP_AUTHORIZATION=f"Bearer {token}")

    def get(path):
        response = client.get(f"/api/v1/clubs/elks/{path}")
        assert response.status_code == 200, (path, response.status_code)
        return response.json()

    paths = [
        f"competitions/{competition['slug']}/exports/{what}.json"
        for competition in get("competitions/")["results"]
        for what in EXPORTS
    ]
    more = ["competitions/winter/exports/hands.json", "exports/roster.json"]
    return {path: get(path) for path in [*paths, *more]}


def doors(expected):
    """The status that a phone ends on, for each card or link."""
    phone = Client(HTTP_HOST="localhost")
    paths = [*expected["works"], *expected["revoked"]]
    return {path: phone.get(path, follow=True).status_code for path in paths}


def report(backup, expected):
    """Run in a site with an old database, which the first command upgrades."""
    call_command("backup", backup, stdout=io.StringIO())
    owner = apps.get_model("accounts.User").objects.get(email="olive@example.org")
    club = owner.memberships.get().club
    found = {
        "answers": answers(expected["token"]),
        "doors": doors(expected),
        "signs in": owner.check_password(expected["password"]),
        "invitations": club.invitations.count(),
    }
    client = Client(HTTP_HOST="localhost", HTTP_AUTHORIZATION=f"Bearer {expected['token']}")
    client.delete(f"/api/v1/clubs/elks/imports/{club.imports.first().pk}/")
    found["import undone"] = not club.competitions.filter(slug="2025").exists()
    print(json.dumps(found))
