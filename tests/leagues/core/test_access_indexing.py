import pytest
from django.test import Client
from django.urls import reverse

from leagues.models import Club
from tests.every_route import furnish, routes

META = '<meta name="robots" content="noindex">'


def where_it_shows(club):
    stranger = Client()
    page = stranger.get(club.get_absolute_url())
    places = {
        "home": "Elks" in stranger.get("/").text,
        "api": "elks" in stranger.get("/api/v1/clubs/").text,
        "search": page.status_code == 200 and not ("X-Robots-Tag" in page or META in page.text),
    }
    return {place for place, shows in places.items() if shows}


def test_a_club_shows_only_while_it_is_public_and_its_owner_has_listed_it(club, desk):
    assert where_it_shows(club) == set()
    assert "Elks" in desk.get("/").text
    assert "List the club" in desk.get(reverse("club-settings", args=[club.slug])).text

    desk.post(reverse("club-listing", args=[club.slug]), {"listed": "yes"})
    assert where_it_shows(club) == {"home", "api", "search"}

    Club.objects.update(visibility=Club.Visibility.LINK)
    assert where_it_shows(club) == set()

    Club.objects.update(visibility=Club.Visibility.PUBLIC)
    desk.post(reverse("club-listing", args=[club.slug]), {"listed": "no"})
    assert where_it_shows(club) == set()


def test_only_the_owner_can_list_it(club, owner, make_user, client, api_as):
    organiser = make_user("Ann")
    club.memberships.create(user=organiser)
    client.force_login(organiser)
    address = "/api/v1/clubs/elks/"

    page = client.post(reverse("club-listing", args=[club.slug]), {"listed": "yes"})
    answer = api_as(organiser).patch(address, {"listed": True})

    assert (page.status_code, answer.status_code, where_it_shows(club)) == (403, 403, set())
    assert api_as(owner).patch(address, {"listed": True}).json()["listed"] is True
    assert api_as(organiser).patch(address, {"time_zone": "Asia/Tokyo"}).json()["listed"] is True


@pytest.mark.drill
def test_every_page_and_file_of_an_unlisted_club_says_noindex(club, client):
    furnished, faults, pages = furnish(club), [], 0
    for route in routes():
        if "<slug:club>" in route or "game_id" in route:
            response = client.get(furnished.address(route))
            text = response.getvalue().decode(errors="replace")
            is_page = response.status_code == 200 and "<html" in text
            pages += is_page
            if response.get("X-Robots-Tag") != "noindex" or (is_page and META not in text):
                faults.append(route)

    assert faults == []
    assert pages > 20
