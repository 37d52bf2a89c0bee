"""A player with no account can get from each of their pages to the next."""

import pytest

from leagues.models import Club
from pitchleague.plumbing.hall import Hall
from tests.cast import pairs, start
from tests.leagues.pages import text_of


def pick_a_name(client, league):
    me = next(iter(client.get(league.url("my-night")).context["choices"]))
    client.post(league.url("my-night"), {"me": me})


def test_the_home_page_leads_back_to_the_club_where_a_name_was_picked(client, club, league):
    link = f'href="{club.get_absolute_url()}"'
    assert link not in client.get("/").text

    pick_a_name(client, league)
    assert link in client.get("/").text

    Club.objects.update(visibility=Club.Visibility.LINK)
    assert link not in client.get("/").text


def test_the_home_page_names_a_private_club_only_while_its_link_works(client, club):
    Club.objects.update(visibility=Club.Visibility.LINK)
    client.get(club.url("private-link", club.link_key))
    assert club.name in text_of(client.get("/"))

    Club.objects.update(link_key="replaced")
    assert club.name not in text_of(client.get("/"))


@pytest.mark.parametrize("is_open", [True, False])
def test_sign_up_and_its_help_are_offered_while_it_is_open(client, club, is_open):
    league = start(club, names=pairs(2))
    club.competitions.update(sign_up_open=is_open)

    assert (league.url("sign-up-form") in client.get(club.url("club")).text) == is_open
    assert ("/help/following/#signing-up" in client.get(league.url("competition")).text) == is_open


def test_my_night_says_what_to_do_if_you_cannot_come(client, league):
    pick_a_name(client, league)

    assert "Can’t make it? Tell an organiser" in text_of(client.get(league.url("my-night")))


def test_a_laptop_offers_a_calendar_only_to_download(client, league, settings, tmp_path):
    settings.DATA_DIR, settings.HALL = tmp_path, Hall("192.168.1.5", 8000)

    page = client.get(league.url("schedule")).text

    assert "schedule.ics" in page
    assert "webcal:" not in page


@pytest.mark.parametrize("visibility", Club.Visibility)
def test_a_personal_page_leads_to_a_club_that_anyone_can_open(client, desk, league, visibility):
    Club.objects.update(visibility=visibility)
    club, player = league.club, league.entries.first().players[0]
    link = desk.get(f"/api/v1/clubs/{club.slug}/players/{player.pk}/link/").json()["link"]

    leads_there = f'href="{club.get_absolute_url()}"' in client.get(link).text

    assert leads_there == (visibility == Club.Visibility.PUBLIC)
