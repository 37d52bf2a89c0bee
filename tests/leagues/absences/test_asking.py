"""Asking by email, and reminders."""

from datetime import time, timedelta

import pytest
from django.core import mail
from django.test import Client

from leagues.absences import services
from leagues.absences.reminders import remind_where_due
from leagues.backups.services.restoring import restore_upload
from leagues.competitions.services.attendance import check_out
from leagues.competitions.services.entries import update_entry
from leagues.competitions.services.nights import call_off
from leagues.core.rosters import Roster
from leagues.mail.links import personal_path
from leagues.mail.services import mailbox_of, set_stopped
from leagues.models import Email, Match, Substitution
from tests.cast import DESK, FIRST_NIGHT, entry, scheduled, start
from tests.leagues.absences.scenes import EVE, SECOND_NIGHT, away, player, says, seat, seats, swept
from tests.leagues.backups.test_archive import archive_of
from tests.leagues.mail.scenes import give_addresses, mail_on
from tests.races import race

ASKED = "Can you sit in on Tuesday, January 6?"
PLAYING = "You are playing on Tuesday, January 6"
DROPPED = "You have given up your seat on Tuesday, January 6"
NOT_NEEDED = "You are not needed as a substitute on Tuesday, January 6"


@pytest.fixture(autouse=True)
def _mail_on(settings, club, league):
    mail_on(settings)
    give_addresses(club)


def switch_on(league, *, asks_at_once=False, reminds=False):
    services.change_settings(league, asks_at_once=asks_at_once, reminds=reminds, by=DESK)


def ask_for(league, name):
    away(league, name)
    services.set_asking(league, FIRST_NIGHT, asking=True, by=DESK)
    return swept()


def move_first_round(api_as, owner, to="2026-01-08"):
    address = "/api/v1/clubs/elks/competitions/winter/stages/1/rounds/1/"
    assert api_as(owner).patch(address, {"date": to}).status_code == 200


def test_the_first_yes_takes_the_seat_and_dropping_out_reopens_it(league, client):
    assert ask_for(league, "Ann") == dict.fromkeys(["sal", "ted", "una"], ASKED)
    says(client, league, "Sal", "no")
    assert swept() == {"vic": ASKED}

    assert "The seat is yours" in says(client, league, "Una", "yes")
    assert "The seat is filled" in says(client, league, "Ted", "yes")
    assert swept() == {"una": PLAYING, "ted": NOT_NEEDED, "vic": NOT_NEEDED}
    assert (seats(league), swept()) == ({"Ann": "Una"}, {})

    says(client, league, "Una", "drop")
    assert swept() == {"una": DROPPED} | dict.fromkeys(["ted", "vic", "wes"], ASKED)
    assert seats(league) == {"Ann": "open"}


def test_silence_brings_the_next_few_and_then_the_organiser_hears_once(league, clock, desk, client):
    set_stopped(mailbox_of(league.club, "xia@players.test"), stopped=True)
    ask_for(league, "Ann")

    clock.behind -= timedelta(hours=7)
    assert swept() == {}
    clock.behind -= timedelta(hours=2)
    assert swept() == dict.fromkeys(["vic", "wes"], ASKED)
    clock.behind -= timedelta(hours=7)
    assert swept() == {"olive": "Winter: nobody is left to ask"}
    assert "Ann. Nobody is left" in mail.outbox[-1].body
    assert "Nobody is left to ask" in desk.get(league.url("manage")).text
    clock.behind -= timedelta(hours=1)
    assert swept() == {}
    assert "The seat is yours" in says(client, league, "Sal", "yes")


def test_with_two_seats_each_person_is_asked_once(league, client):
    away(league, "Bea")
    assert len(ask_for(league, "Ann")) == 4

    says(client, league, "Sal", "yes")
    assert swept() == {"sal": PLAYING}
    says(client, league, "Ted", "yes")
    assert swept() == {"ted": PLAYING, "una": NOT_NEEDED, "vic": NOT_NEEDED}


@pytest.mark.parametrize("change", ["called off", "moved", "back"])
def test_a_substitute_who_is_no_longer_needed_is_told(league, client, api_as, owner, change):
    away(league, "Bea")
    seat(league, "Xia")
    ask_for(league, "Ann")

    if change == "called off":
        call_off(league.nights.first(), by=DESK)
    elif change == "moved":
        move_first_round(api_as, owner)
    else:
        for name in ("Ann", "Bea"):
            says(client, league, name, "back")

    assert swept() == dict.fromkeys(["sal", "ted", "una", "xia"], NOT_NEEDED)
    assert "Nothing was changed" in says(client, league, "Sal", "yes")


def test_a_substitute_who_was_told_to_stay_home_is_not_seated_again_unasked(league, api_as, owner):
    away(league, "Ann")
    seat(league, "Sal")
    move_first_round(api_as, owner)
    assert swept() == {"sal": NOT_NEEDED}

    move_first_round(api_as, owner, to=FIRST_NIGHT)

    assert (swept(), seats(league)) == ({}, {"Ann": "open"})


def test_a_substitute_hears_that_a_seat_has_gone_before_being_asked_again(league, client, clock):
    league.club.players.exclude(name="Sal").update(is_substitute=False)
    away(league, "Ann")
    seat(league, "Sal")
    ask_for(league, "Bea")

    says(client, league, "Ann", "back")

    assert swept() == {"sal": NOT_NEEDED}
    clock.behind -= timedelta(minutes=2)
    assert swept() == {"sal": ASKED}


def test_a_substitute_who_becomes_a_regular_is_told_to_come(league):
    away(league, "Ann")
    seat(league, "Sal")

    update_entry(entry(league, "Bea & Dov"), Roster(("Sal", "Dov")), by=DESK)

    assert (swept(), seats(league)) == ({"sal": NOT_NEEDED}, {"Ann": "open"})
    assert "a seat of your own" in mail.outbox[-1].body
    assert Email.objects.filter(address="olive@example.org", state="waiting").exists()


def test_a_request_gives_the_time_and_place_of_the_seat(league, client):
    Match.objects.filter(sides__entries__name="Ann & Cal").update(own_place="The Anchor")

    ask_for(league, "Ann")

    assert "The Anchor" in mail.outbox[0].body
    assert "The Anchor" in client.get(personal_path(player("Sal"))).text


@pytest.mark.parametrize("why", ["too late", "refused"])
def test_a_seat_is_not_taken_back_from_someone_who_would_not_hear(league, client, set_day, why):
    away(league, "Ann")
    seat(league, "Sal")
    if why == "refused":
        Email.objects.update(state="refused")
    else:
        set_day(FIRST_NIGHT, 20)

    assert "tell an organiser" in says(client, league, "Ann", "back")


def test_mail_that_was_held_up_past_the_start_is_not_sent(league, set_day):
    league.nights.update(starts_at=time(18))
    switch_on(league, asks_at_once=True, reminds=True)
    remind_where_due()
    away(league, "Ann")

    set_day(FIRST_NIGHT, 18)

    assert list(swept()) == ["olive"]


def test_the_organiser_hears_once_if_the_start_comes_while_answers_are_awaited(
    league, set_day, clock, desk
):
    league.nights.update(starts_at=time(18, 10))
    set_day(FIRST_NIGHT, 18)
    assert len(ask_for(league, "Ann")) == 3

    clock.behind -= timedelta(minutes=15)

    assert swept() == {"olive": "Winter: nobody is left to ask"}
    clock.behind -= timedelta(minutes=15)
    assert swept() == {}
    assert "Nobody is left to ask" in desk.get(league.url("manage")).text


def test_a_slip_that_is_taken_back_at_once_bothers_nobody(league, client, clock):
    switch_on(league, asks_at_once=True)
    says(client, league, "Ann", "away")
    says(client, league, "Ann", "back")
    assert swept() == {}

    says(client, league, "Ann", "away")
    assert len(swept()) == 3


def test_the_organiser_hears_of_a_holiday_in_one_email(league, client, clock):
    for day in (FIRST_NIGHT, SECOND_NIGHT):
        says(client, league, "Ann", "away", day)
    assert swept() == {}

    clock.behind -= timedelta(minutes=10)

    assert swept() == {"olive": "Winter: a seat is open"}
    [message] = mail.outbox
    assert "January 6: Ann.\nTuesday, January 13: Ann." in message.body


@pytest.mark.django_db(transaction=True)
def test_two_substitutes_racing_for_one_seat_give_one(league):
    ask_for(league, "Ann")

    second = race(*(lambda n=name: says(Client(), league, n, "yes") for name in ("Sal", "Ted")))

    assert "The seat is filled" in second
    assert [each.player.name for each in Substitution.objects.all()] == ["Sal"]


@pytest.mark.django_db(transaction=True)
def test_one_substitute_racing_for_seats_in_two_competitions_gets_one(club, league):
    other = scheduled(start(club, names=["W & X", "Y & Z"], name="Other"))
    ask_for(league, "Ann")
    ask_for(other, "W")

    second = race(*(lambda c=each: says(Client(), c, "Sal", "yes") for each in (league, other)))

    assert "Sal is already playing" in second
    assert Substitution.objects.count() == 1


def test_a_reminder_goes_once_the_day_before_to_whoever_is_expected(league, set_day):
    set_day(EVE - timedelta(days=1))
    switch_on(league, reminds=True)
    away(league, "Ann")
    seat(league, "Sal")
    check_out(entry(league, "Gus & Hal"), FIRST_NIGHT, by=DESK)
    assert swept() == {"sal": PLAYING}
    set_day(EVE, 8)
    assert swept() == {}

    set_day(EVE, 9)
    remind_where_due()
    away(league, "Bea")

    assert sorted(swept()) == ["cal", "dov", "eve", "fay", "sal"]
    assert mail.outbox[-1].subject == "Reminder: Winter on Tuesday, January 6"
    assert personal_path(player("Sal")) in mail.outbox[-1].body
    set_day(FIRST_NIGHT, 1)
    assert swept() == {}


@pytest.mark.parametrize("is_queued", [False, True])
@pytest.mark.parametrize("change", ["called off", "moved"])
def test_no_reminder_goes_for_a_night_that_is_off(league, api_as, owner, change, is_queued):
    switch_on(league, reminds=True)
    if is_queued:
        remind_where_due()
        assert league.mailings.get().emails.count() == 8

    if change == "called off":
        call_off(league.nights.first(), by=DESK)
    else:
        move_first_round(api_as, owner)

    assert swept() == {}


def test_a_restored_backup_repeats_no_reminder_and_no_request(club, league, owner, set_day):
    switch_on(league, asks_at_once=True, reminds=True)
    away(league, "Ann")
    backup = archive_of(club)
    assert len(swept()) == 10

    restore_upload(backup, owner=owner, replace=True)

    assert (swept(), swept()) == ({}, {})
    set_day(SECOND_NIGHT - timedelta(days=1))
    assert len(swept()) == 8
