"""The hall's address, the phones that reach it, and what was printed with it."""

from datetime import date

import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from leagues.laptop import urls
from leagues.matches.services.results import enter_score
from leagues.models import Club, Competition
from pitchleague.accounts.at_laptop import opening_path
from pitchleague.plumbing.hall import Visitors, hall_url
from tests.cast import DESK, FIRST_NIGHT

WIFI = "http://192.168.1.5:8000"
CHANGED = "address has changed"
REMINDER = "only on this laptop"


def visit(address):
    Visitors().see(address).result()
    cache.clear()


@pytest.mark.parametrize(
    ("adapters", "expected"),
    [
        ({"Ethernet": "10.0.0.2", "Intel(R) Wi-Fi 6": "192.168.1.5"}, WIFI),
        ({"TAP-Windows Adapter V9": "10.8.0.2", "Ethernet": "192.168.1.5"}, WIFI),
        ({"vEthernet (WSL)": "172.20.0.1", "utun3": "10.0.0.9", "en0": "192.168.1.5"}, WIFI),
        ({"Ethernet": "10.0.0.2", "Microsoft Wi-Fi Direct Virtual Adapter": "192.168.1.5"}, WIFI),
        ({"lo": "127.0.0.1", "VirtualBox Host-Only": "192.168.56.1", "Wi-Fi": "169.254.3.4"}, None),
    ],
)
def test_the_address_is_one_that_a_phone_could_reach(join, adapters, expected):
    join(adapters)

    assert hall_url() == expected


def test_the_network_that_phones_use_beats_the_guess_while_it_lasts(join, set_day):
    join({"wlan0": "192.168.1.5", "vEthernet (Hall)": "10.0.0.2"})
    visit("10.0.0.77")
    assert hall_url() == "http://10.0.0.2:8000"
    set_day(date(2026, 6, 17))
    cache.clear()
    assert hall_url() == "http://10.0.0.2:8000"

    join({"wlan0": "192.168.1.5"})
    assert hall_url() == WIFI


def test_the_page_follows_wifi_that_is_joined_after_starting(join, desk):
    join({})
    page = desk.get("/laptop/")
    assert "on no network" in page.text

    join({"wlan0": "192.168.1.5"})
    polled = desk.get("/laptop/?live", headers={"If-None-Match": page.context["live"].etag})

    assert WIFI in polled.text


def test_only_a_phone_that_came_lately_to_this_address_counts(join, desk, set_day):
    set_day(FIRST_NIGHT, 19)
    for own in ("127.0.0.1", "192.168.1.5", "::ffff:192.168.1.5"):
        visit(own)
    assert "No phone has reached it" in desk.get("/laptop/").text

    for phone in ("192.168.1.20", "192.168.1.21", "192.168.1.20"):
        visit(phone)
    assert "2 phones reached it" in desk.get("/laptop/").text

    join({"wlan0": "192.168.7.5"})
    assert "No phone has reached it" in desk.get("/laptop/").text
    join({"wlan0": "192.168.1.5"})
    set_day(FIRST_NIGHT, 20)
    assert "No phone has reached it" in desk.get("/laptop/").text


def test_a_phones_next_requests_cost_no_file(join):
    visitors = Visitors()
    visitors.see("192.168.1.20").result()

    assert visitors.see("192.168.1.20") is None


def test_links_made_at_the_laptop_never_lead_to_localhost(join, browser, desk, league):
    assert desk.get(league.url("table-cards")).context["code_link"].startswith(WIFI)

    join({})
    assert ".local:8000/" in desk.get(league.url("table-cards")).context["code_link"]
    for path in ("/laptop/poster/", league.url("table-cards-pdf"), league.url("sign-up-poster")):
        assert "no address to print" in desk.get(path, follow=True).text


def test_the_poster_opens_the_organisers_own_club_even_a_private_one(join, desk, club, outsider):
    assert desk.get("/laptop/poster/").context["link"] == f"{WIFI}/c/elks/"

    Club.objects.update(visibility=Club.Visibility.LINK)
    link = desk.get("/laptop/poster/").context["link"]

    assert Client().get(link.removeprefix(WIFI), follow=True).status_code == 200
    assert desk.get("/laptop/poster/?club=elsewhere").context["link"] == f"{WIFI}/"


def test_a_changed_address_is_warned_of_until_every_card_is_printed_again(join, desk, league):
    cards, page = league.url("table-cards-pdf"), league.url("table-cards")
    desk.get(cards)
    assert CHANGED not in desk.get(page).text
    assert 'href="/laptop/"' in desk.get(league.club.url("club-settings")).text

    join({"wlan0": "192.168.1.6"})
    desk.get(f"{cards}?table=1")
    assert CHANGED in desk.get(page).text
    assert CHANGED not in Client().get(league.get_absolute_url()).text
    assert f'href="{cards}"' in desk.get("/laptop/").text

    desk.get(cards)
    assert CHANGED not in desk.get(page).text


def test_a_retired_players_slip_need_not_be_printed_again(join, desk, league):
    slips = league.club.url("personal-links")
    desk.get(slips)
    join({"wlan0": "192.168.1.6"})
    assert league.club.players.filter(name="Ann").update(retired=True)

    assert CHANGED not in desk.get(slips).text


def test_what_is_no_longer_in_use_needs_no_warning(join, desk, league, outsider):
    for path in (
        "/laptop/poster/",
        league.url("sign-up-poster"),
        league.club.url("personal-links"),
    ):
        desk.get(path)
    join({"wlan0": "192.168.1.6"})
    assert len(desk.get("/laptop/").context["outdated"]) == 3

    Competition.objects.update(archived=True)
    links, poster = desk.get("/laptop/").context["outdated"]
    desk.post(reverse("laptop-forget-printed"), {"note": poster.note})
    assert desk.get("/laptop/").context["outdated"] == [links]

    desk.force_login(outsider)
    assert desk.get("/laptop/").context["outdated"] == []


def test_new_results_ask_for_a_backup_once_play_has_ended(join, desk, league, set_day):
    set_day(FIRST_NIGHT, 20)
    page, matches = league.url("table-cards"), list(league.stages.get().matches.all())
    assert "in no backup" not in desk.get("/laptop/").text

    enter_score(matches[0], [11, 3], by=DESK)
    assert REMINDER not in desk.get(page).text
    enter_score(matches[1], [11, 3], by=DESK)
    assert REMINDER in desk.get(page).text

    desk.get(league.club.url("club-backup")).getvalue()
    assert REMINDER not in desk.get(page).text
    enter_score(matches[2], [11, 3], by=DESK)
    assert REMINDER in desk.get(page).text


def test_a_hosted_site_has_none_of_it(browser, desk, league, settings):
    enter_score(league.stages.get().matches.first(), [11, 3], by=DESK)
    settings.HALL = None
    paths = [
        opening_path(),
        *(f"/{each.pattern}".replace("<slug:name>", "x") for each in urls.site),
    ]

    assert {desk.get(path).status_code for path in paths} == {404}
    assert {desk.post(path).status_code for path in paths[1:]} == {404}
    assert "laptop" not in desk.get(league.url("table-cards")).text
