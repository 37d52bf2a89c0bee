"""What a calendar's address, an embedded bracket and a table's card open of a private club."""

import re

import pytest
from django.test import Client

from leagues.clubs.services.clubs import revoke_private_link
from leagues.core.access import standings_link
from leagues.matches.services.rounds import open_round
from leagues.matches.services.table_cards import revoke_card, revoke_code, revoke_link
from leagues.models import Club
from tests.cast import DESK, start
from tests.leagues.knockouts.scenes import started
from tests.leagues.phones import Phone

WINTER = "/c/elks/winter/"


@pytest.fixture(autouse=True)
def _private(club):
    club.visibility = Club.Visibility.LINK
    club.save()


@pytest.mark.parametrize(
    "page", [f"{WINTER}schedule/", f"{WINTER}no/1/", "/c/elks/cup/manage/bracket/"]
)
def test_a_calendar_or_a_frame_has_a_key_for_its_own_address_alone(club, league, desk, page):
    started(club, 4)
    text, stranger = desk.get(page, follow=True).text, Client()
    path, key = re.search(r"(/c/[\w/.]+)\?key=(\w+)", text).groups()
    assert club.link_key not in text
    assert stranger.get(path, {"key": key, "live": 1}).status_code == 200

    others = [
        "/c/elks/",
        WINTER,
        "/c/elks/cup/",
        f"{WINTER}no/2/schedule.ics",
        "/api/v1/clubs/elks/",
    ]
    assert [stranger.get(other, {"key": key}).status_code for other in others] == [404] * 5

    revoke_private_link(club, by=DESK)
    assert stranger.get(path, {"key": key}).status_code == 404


@pytest.mark.parametrize("way_in", ["card", "code", "link"])
def test_a_scorer_follows_their_competition_until_their_key_is_revoked(club, league, way_in):
    start(club, name="Summer")
    match, other = league.stages.get().matches.all()[:2]
    open_round(match.round, by=DESK)
    address, posted, revoke, what = {
        "card": (f"/t/{match.table.key}/", {}, revoke_card, match.table),
        "code": ("/t/", {"code": match.night.code, "table": 1}, revoke_code, match.night),
        "link": (f"/m/{match.key}/", {}, revoke_link, match),
    }[way_in]
    phone = Phone().open(address, **posted)
    pages = [link["url"] for link in phone.state()["occasion"]["links"]]
    pages += [f"{WINTER}tv/", Phone().open(f"/m/{other.key}/").game.get_absolute_url()]

    answers = [phone.get(page, follow=True) for page in pages]

    assert [answer.status_code for answer in answers] == [200] * 4
    assert standings_link(answers[2].wsgi_request, league).endswith(WINTER)
    assert "private link" in phone.get("/c/elks/").text
    closed = ["/c/elks/", "/c/elks/summer/", "/api/v1/clubs/elks/players/"]
    assert [phone.get(page).status_code for page in closed] == [403, 403, 404]

    revoke(what, by=DESK)
    assert [phone.get(page).status_code for page in [*pages, *closed]] == [404] * 7
