"""How to cause each kind of email. tests/browser/test_email_links.py opens every link in them."""

from leagues.mail.services import Addressee, queue_mail
from leagues.notices.report import report_of
from leagues.notices.services import email_everyone
from pitchleague.plumbing.links import command_link
from tests.cast import DESK


def plain(league, set_day):
    to = [league.club.players.first(), Addressee("Una", "una@players.test")]
    queue_mail(league, to, "Hello", "A few words.")


def report_to_all(league, set_day):
    report = report_of(league.nights.first(), command_link(league.get_absolute_url()))
    email_everyone(league, report.subject, report.text, by=DESK)


# By each module that calls `queue_mail`: a function that makes it queue all its kinds. It is given
# a scheduled league whose players have addresses, at noon on the day before its first night. What
# it queues is sent when it returns, or earlier if it calls `sent` itself.
EMAILS = {
    "leagues.mail.services": plain,
    "leagues.notices.services": report_to_all,
}
