"""Banners, and the messages that go with them."""

from datetime import date, time, timedelta

import pytest

from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.competitions.services.entries import withdraw
from leagues.competitions.services.nights import call_off
from leagues.core.night_details import About
from leagues.mail.services import mailbox_of, set_stopped
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import postpone_match
from leagues.notices.services import MOST_NOTICES, describe, describe_match, post_notice
from tests.cast import DESK, FIRST_NIGHT, entry, meeting, start
from tests.every_route import furnish, routes
from tests.leagues.mail.scenes import give_addresses, mail_on, sent
from tests.leagues.nights.scenes import people
from tests.reading import words
from tests.tabs import Tab

WINTER = "/api/v1/clubs/elks/competitions/winter/"
OFF = "Tuesday, January 6 is called off: Snow"
LIVE = ["competition", "schedule", "live-tables", "cross-table", "by-night", "tv"]


@pytest.fixture(autouse=True)
def _the_day_before(set_day):
    set_day(FIRST_NIGHT - timedelta(days=1))


def times_shown(client, league, text):
    addresses = [league.url("manage"), *(f"{league.url(route)}?live" for route in LIVE)]
    bodies = (client.get(address).text.rpartition("</head>")[2] for address in addresses)
    return {body.count(text) for body in bodies}


@pytest.mark.drill
def test_every_page_of_the_competition_has_its_banner(club, desk):
    furnished, without = furnish(club), []
    for route in routes():
        address = furnished.address(route)
        if address.startswith("/c/elks/winter/") and not address.endswith("/manage/live/"):
            page = desk.get(address)
            is_a_page = page.status_code == 200 and "html" in page["Content-Type"]
            without += [route] if is_a_page and "Bring a dish" not in page.text else []

    assert without == []


def test_a_night_off_has_a_banner_until_it_has_passed_and_stays_on_the_schedule(
    league, desk, set_day
):
    call_off(league.nights.first(), "Snow", by=DESK)
    assert times_shown(desk, league, OFF) == {1}

    set_day(FIRST_NIGHT + timedelta(days=1))

    assert OFF not in desk.get(league.get_absolute_url()).text
    assert "January 6 Called off No play: Snow" in words(desk.get(league.url("schedule")))
    assert "Jan 6 · Called off Snow Tue, Jan 13" in words(desk.get(league.url("print-schedule")))


def test_calling_off_leads_to_one_message_that_says_when_play_goes_on(league, desk, api):
    describe(league, About("", "Olive", time(19), "The Legion"), by=DESK)

    page = Tab(desk, league.url("call-off", FIRST_NIGHT)).send("reason", reason="Snow").agreed()

    text = page.response.context["message"].text
    assert text.split("\n\n") == [
        "Winter: Tuesday, January 6 is called off",
        "Snow",
        "Next: Tuesday, January 13\n7:00 p.m. · The Legion",
        "Contact: Olive",
        "http://testserver/c/elks/winter/",
    ]
    assert api.get(f"{WINTER}nights/{FIRST_NIGHT}/message/").json()["text"] == text


def test_one_postponed_match_is_not_announced_as_everyones_next_night(league, api):
    postpone_match(meeting(league, "Ann & Cal", "Bea & Dov"), date(2026, 1, 8), by=DESK)
    call_off(league.nights.first(), "Snow", by=DESK)

    text = api.get(f"{WINTER}nights/{FIRST_NIGHT}/message/").json()["text"]

    assert text.index("Rescheduled: Thursday, January 8") < text.index("Ann & Cal")
    assert text.index("Ann & Cal") < text.index("Next: Tuesday, January 13")


def test_a_night_that_is_drawn_on_the_day_can_be_called_off_before_anyone_comes(
    club, desk, set_day
):
    social = start(club, "social-night", people(4))
    set_day(FIRST_NIGHT)
    assert social.url("call-off", FIRST_NIGHT) in desk.get(social.url("manage")).text

    Tab(desk, social.url("call-off", FIRST_NIGHT)).send("reason", reason="Snow")

    assert OFF in words(desk.get(social.get_absolute_url()))


def test_a_notice_shows_everywhere_as_text_until_its_last_day_is_over(league, desk, set_day):
    typed = {"text": "Bring <b>cake", "ends_on": FIRST_NIGHT}
    page = Tab(desk, league.url("manage-messages")).send("ends_on", **typed)
    assert "Bring <b>cake" in page.response.context["message"].text

    set_day(FIRST_NIGHT)
    assert times_shown(desk, league, "Bring &lt;b&gt;cake") == {1}
    set_day(FIRST_NIGHT + timedelta(days=1))
    assert "cake" not in desk.get(league.get_absolute_url()).text


def test_the_api_posts_extends_limits_and_takes_down_notices(league, api_as, owner):
    api = api_as(owner)

    def post(text, ends_on="2026-01-09"):
        return api.post(f"{WINTER}notices/", {"text": text, "ends_on": ends_on}, format="json")

    assert "has passed" in post("Late", "2026-01-04").text
    first, *_ = (post(f"Notice {number}").json() for number in range(MOST_NOTICES))
    assert "Take one down" in post("One more").text
    assert post("Notice 0", "2026-02-01").json() == first | {"ends_on": "2026-02-01"}
    assert "Notice 0" in api.get(f"{WINTER}notices/{first['id']}/message/").json()["text"]
    api.delete(f"{WINTER}notices/{first['id']}/")
    assert "Notice 0" not in api.get(f"{WINTER}notices/").text


def test_everyone_is_those_who_play_or_sit_in_and_have_not_stopped_email(league, desk, settings):
    club = league.club
    withdraw(entry(league, "Gus & Hal"), by=DESK)
    send_substitute(league.nights.first(), club.players.get(name="Cal"), "Zed", by=DESK)
    give_addresses(club)
    set_stopped(mailbox_of(club, "bea@players.test"), stopped=True)
    expected = [f"{name}@players.test" for name in ("ann", "cal", "dov", "eve", "fay", "zed")]
    address = league.url("night-message", FIRST_NIGHT)
    assert f">{', '.join(expected)}<" in desk.get(address).text
    assert "Email to all" not in desk.get(address).text
    mail_on(settings)

    Tab(desk, address).send("subject", text="In my own words")

    emails = sent()
    assert sorted(email.recipients()[0].strip(">").split("<")[-1] for email in emails) == expected
    assert emails[0].subject == "Winter: Tuesday, January 6"
    assert "In my own words" in emails[0].body


def test_email_is_refused_where_it_would_reach_nobody(league, api_as, owner, settings):
    def refusal():
        body = {"subject": "Hello", "text": "Hello"}
        return api_as(owner).post(f"{WINTER}email/", body, format="json").text

    assert "cannot send email" in refusal()
    mail_on(settings)
    assert "Nobody here can be emailed. Add addresses under People › All players." in refusal()


def test_erasing_reaches_notices_contacts_and_places(league, desk):
    club, match = league.club, league.stages.get().matches.first()
    una = club.players.create(name="Una Voss", phone="555-0199")
    told = About("Run by Una Voss", "Call 555-0199", None, "Una Voss’s barn")
    describe(club, told, by=DESK)
    describe(league, told, by=DESK)
    describe_match(match, starts_at=None, place="At Una Voss’s", by=DESK)
    post_notice(league, "Thanks, Una Voss", date(2026, 2, 1), by=DESK)

    erase_player(una, replace=[found.id for found in matches_to_decide(una)], by=DESK)

    pages = ["/c/elks/", club.url("club-log"), *map(league.url, ["competition", "schedule"])]
    text = "".join(desk.get(page).text for page in pages)
    assert ("Voss" in text, "555-0199" in text, "Thanks, Former" in text) == (False, False, True)
