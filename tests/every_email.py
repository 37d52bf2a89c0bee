"""How to cause each kind of email. tests/browser/test_email_links.py opens every link in them."""

from leagues.mail.services import Addressee, queue_mail


def plain(league, set_day):
    to = [league.club.players.first(), Addressee("Una", "una@players.test")]
    queue_mail(league, to, "Hello", "A few words.")


# By each module that calls `queue_mail`: a function that makes it queue all its kinds. It is given
# a scheduled league whose players have addresses, at noon on the day before its first night. What
# it queues is sent when it returns, or earlier if it calls `sent` itself.
EMAILS = {
    "leagues.mail.services": plain,
}
