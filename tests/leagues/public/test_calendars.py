"""Calendars, read with a library that did not write them."""

from datetime import UTC, date, datetime, time
from io import BytesIO

import pytest
import vobject

from leagues.backups.services.restoring import restore_upload
from leagues.competitions.services.nights import call_off, describe_night, put_back_on
from leagues.core.night_details import About
from leagues.models import Club
from leagues.notices.services import describe, describe_match
from tests.cast import DESK, entry, meeting, pairs, scheduled, start

# Chicago's clocks go forward on March 8.
BEFORE, AFTER = date(2026, 3, 3), date(2026, 3, 10)


@pytest.fixture
def league(club, set_day):
    set_day(date(2026, 3, 1))
    Club.objects.update(time_zone="America/Chicago")
    describe(club, About("", "Olive", time(19), "Elks; hall, back room"), by=DESK)
    return scheduled(start(club), first_night=BEFORE)


def events(client, competition, *entry_number):
    address = competition.url("entry-calendar" if entry_number else "calendar", *entry_number)
    calendar = vobject.readOne(client.get(address).text, validate=True)
    return [{line.name: line.value for line in e.getChildren()} for e in calendar.vevent_list]


def test_the_usual_time_is_the_same_on_the_clock_across_a_clock_change(client, league):
    first, second, _ = events(client, league)

    assert first["DTSTART"] == datetime(2026, 3, 4, 1, tzinfo=UTC)
    assert second["DTSTART"] == datetime(2026, 3, 11, 0, tzinfo=UTC)
    assert first["LOCATION"] == "Elks; hall, back room"


def test_every_kind_of_change_keeps_the_uid_and_raises_the_sequence(client, league):
    ann, match = entry(league, "Ann & Cal").number, meeting(league, "Ann & Cal", "Gus & Hal")
    seen = [events(client, league, ann)[0]]
    for change in (
        lambda: describe(league.club, About("", "", time(18), ""), by=DESK),
        lambda: describe(league, About("", "", time(17), ""), by=DESK),
        lambda: describe_night(league, BEFORE, starts_at=time(16), place="", notice="", by=DESK),
        lambda: describe_match(match, starts_at=time(15), place="Joe’s", by=DESK),
    ):
        change()
        seen.append(events(client, league, ann)[0])

    assert [event["DTSTART"].hour for event in seen] == [1, 0, 23, 22, 21]
    assert len({event["UID"] for event in seen}) == 1
    sequences = [int(event["SEQUENCE"]) for event in seen]
    assert sequences == sorted(set(sequences))
    assert seen[-1]["LOCATION"] == "Joe’s"
    assert "(3:00 p.m. · Joe’s)" in events(client, league)[0]["DESCRIPTION"]


def test_restoring_an_older_backup_raises_the_sequence(desk, owner, league, set_day):
    backup = BytesIO(desk.get(league.club.url("club-backup")).getvalue())
    for hour in (16, 17, 18):
        describe(league, About("", "", time(hour), ""), by=DESK)
    before = events(desk, league)[0]
    set_day(date(2026, 7, 1))

    restore_upload(backup, owner=owner, replace=True)

    after = events(desk, league)[0]
    assert (after["UID"], after["DTSTART"].hour) == (before["UID"], 1)
    assert int(before["SEQUENCE"]) < int(after["SEQUENCE"]) < 2**31


@pytest.mark.parametrize("whose", [(), (1,)], ids=["everyone's", "an entry's"])
def test_a_night_that_is_called_off_stays_and_is_titled_as_off(client, league, whose):
    before = events(client, league, *whose)[1]

    call_off(league.nights.get(date=AFTER), "Snow", by=DESK)

    _, off, *later = events(client, league, *whose)
    assert (off["UID"], off["DTSTART"]) == (before["UID"], before["DTSTART"])
    assert (off["SUMMARY"], len(later)) == ("Called off: Winter (Snow)", 2)
    assert int(off["SEQUENCE"]) > int(before["SEQUENCE"])
    assert "STATUS" not in off
    put_back_on(league.nights.get(date=AFTER), by=DESK)
    _, on, _ = events(client, league, *whose)
    assert (on["UID"], on["SUMMARY"]) == (before["UID"], before["SUMMARY"])
    assert int(on["SEQUENCE"]) > int(off["SEQUENCE"])


def test_a_crowded_night_gives_only_the_number_of_its_matches(client, club, monkeypatch):
    monkeypatch.setattr("leagues.public.calendars.MOST_LISTED", 2)
    league = scheduled(start(club, names=pairs(6)))

    assert events(client, league)[0]["DESCRIPTION"].startswith("3 matches: http")
    assert "North 1" in events(client, league, 1)[0]["DESCRIPTION"]


def test_both_forms_of_the_link_are_offered(client, league):
    page = client.get(league.url("schedule")).text

    for scheme in ("webcal", "http"):
        assert f'href="{scheme}://testserver/c/elks/winter/schedule.ics"' in page
