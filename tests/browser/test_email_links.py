"""Mail scanners open every link in an email, and run its scripts."""

from datetime import timedelta

import pytest
from django.core import mail

from leagues.backups.archive.contents import TABLES
from tests.cast import FIRST_NIGHT, scheduled, start
from tests.every_email import EMAILS
from tests.leagues.mail.scenes import give_addresses, links_in, mail_on, sent

pytestmark = pytest.mark.drill


def everything():
    return {table.name: list(table.model._base_manager.order_by("pk").values()) for table in TABLES}


@pytest.mark.parametrize("module", EMAILS)
def test_opening_every_link_changes_nothing(module, site, phone, club, settings, set_day):
    set_day(FIRST_NIGHT - timedelta(days=1))
    mail_on(settings, site.url)
    league = scheduled(start(club))
    give_addresses(club)
    EMAILS[module](league, set_day)
    sent()
    links = dict.fromkeys(link for message in mail.outbox for link in links_in(message))
    before, methods = everything(), set()
    phone.on("request", lambda request: methods.add(request.method))

    assert links
    assert {link for link in links if not link.startswith(site.url)} == set()
    for link in links:
        assert phone.request.head(link.replace(site.url, site.secure_url)).ok
        assert phone.goto(link).ok

    assert methods == {"GET"}
    assert everything() == before
