"""How to cause each kind of email. tests/browser/test_email_links.py opens every link in them."""

from django.core import mail

from leagues.absences import services as absences
from leagues.absences.reminders import remind_where_due
from leagues.mail.services import Addressee, queue_mail
from leagues.notices.report import report_of
from leagues.notices.services import email_everyone
from leagues.sign_ups.services import withdraw_sign_up
from pitchleague.plumbing.links import command_link
from tests.cast import DESK, FIRST_NIGHT
from tests.leagues.absences.scenes import away, list_substitutes, player, seat
from tests.leagues.mail.scenes import sent
from tests.leagues.sign_ups.scenes import join, opened


def plain(league, set_day):
    to = [league.club.players.first(), Addressee("Una", "una@players.test")]
    queue_mail(league, to, "Hello", "A few words.")


def report_to_all(league, set_day):
    report = report_of(league.nights.first(), command_link(league.get_absolute_url()))
    email_everyone(league, report.subject, report.text, by=DESK)


def asking(league, set_day):
    """Leaves one seat filled, and another open with a request unanswered."""
    list_substitutes(league.club, ["Sal", "Ted"])
    absences.change_settings(league, asks_at_once=True, reminds=False, by=DESK)
    away(league, "Ann")
    sent()
    seat(league, "Sal")
    sent()
    absences.decline(league, FIRST_NIGHT, player("Ted"), by=DESK)
    away(league, "Bea")
    sent()
    absences.forget_answer(league, FIRST_NIGHT, player("Ted"), by=DESK)
    sent()
    assert len({message.subject for message in mail.outbox}) == 4


def reminders(league, set_day):
    absences.change_settings(league, asks_at_once=False, reminds=True, by=DESK)
    remind_where_due()


def signing_up(league, set_day):
    opened(league, places=5)
    first, _, _ = (join(league, names) for names in ("Ida & Jo", "Kit & Lou", "Max"))
    sent()
    withdraw_sign_up(first)
    sent()
    assert len(mail.outbox) == 4


# By each module that calls `queue_mail`: a function that makes it queue all its kinds. It is given
# a scheduled league whose players have addresses, at noon on the day before its first night. What
# it queues is sent when it returns, or earlier if it calls `sent` itself.
EMAILS = {
    "leagues.absences.asking": asking,
    "leagues.absences.reminders": reminders,
    "leagues.mail.services": plain,
    "leagues.notices.services": report_to_all,
    "leagues.sign_ups.telling": signing_up,
}
