"""From a player's link to the night's pad."""

import pytest
from django.core import mail
from playwright.sync_api import expect

from leagues.absences.services import change_settings
from leagues.mail.links import personal_path
from leagues.matches.services.rounds import open_round
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.leagues.absences.scenes import EVE, list_substitutes, player
from tests.leagues.mail.scenes import links_in, mail_on, sent


@pytest.mark.drill
def test_an_absence_takes_two_taps_and_the_substitute_is_on_the_pad(
    site, phone, club, settings, set_day, axe
):
    set_day(EVE)
    mail_on(settings, site.url)
    league = scheduled(start(club))
    list_substitutes(club, ["Sal"])
    change_settings(league, asks_at_once=True, reminds=False, by=DESK)

    phone.goto(personal_path(player("Ann")))  # The first tap, on the link.
    phone.get_by_role("button", name="I can’t make it").first.tap()
    expect(phone.get_by_role("status")).to_contain_text("away on Tuesday, January 6")

    sent()
    for link in reversed(links_in(mail.outbox[0])):  # The stop link, and then their own.
        phone.goto(link)
        assert axe(phone) == []
    phone.get_by_role("button", name="Yes, I’ll play").tap()
    expect(phone.get_by_role("status")).to_contain_text("The seat is yours")

    set_day(FIRST_NIGHT, 19)
    first = league.stages.get().rounds.first()
    open_round(first, by=DESK)
    table = first.matches.get(sides__entries__name="Ann & Cal").table
    phone.goto(f"/t/{table.key}/")
    expect(phone.get_by_role("button", name="Sal").first).to_be_visible()
    expect(phone.get_by_role("button", name="Ann")).to_have_count(0)
