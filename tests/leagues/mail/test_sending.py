import re
from datetime import timedelta
from email import message_from_bytes, policy
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPServerDisconnected

import pytest
from django.core import mail
from django.core.mail.backends.locmem import EmailBackend
from django.db import connection
from django.utils import timezone

from leagues.mail import sending
from leagues.mail.services import Addressee, queue_mail
from leagues.mail.wording import Wording
from leagues.models import Club, Email
from tests.every_email import EMAILS
from tests.leagues.mail.scenes import give_addresses, links_in, mail_on, sent
from tests.requirements import ROOT

THREE = [Addressee(name, f"{name.lower()}@players.test") for name in ("Una", "Vic", "Wes")]


@pytest.fixture(autouse=True)
def _mail_on(settings):
    mail_on(settings)


@pytest.fixture
def failures(monkeypatch):
    """By address, what the mail server raises."""
    raising, send = {}, EmailBackend.send_messages

    def send_messages(self, messages):
        if error := raising.get(messages[0].to[0]):
            raise error
        return send(self, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", send_messages)
    return raising


def states():
    return [email.state for email in Email.objects.all()]


def only_to_ann(email):
    return Wording("Now", f"It is {email.mailing.about['n']}") if str(email) == "Ann" else None


def broken(email):
    raise KeyError


def test_nothing_is_queued_without_a_mail_server_or_an_address(club, league, settings):
    assert queue_mail(club, club.players.all(), "Hi") is None
    settings.PUBLIC_URL = ""
    assert queue_mail(club, THREE, "Hi") is None
    assert not club.mailings.exists()


def test_one_refused_address_stops_no_others_and_is_named(club, desk, failures):
    failures["vic@players.test"] = SMTPRecipientsRefused({"": (550, b"No vic@players.test <b>")})
    queue_mail(club, THREE, "Snow", "No cards tonight.")

    assert [message.to for message in sent()] == [["una@players.test"], ["wes@players.test"]]
    page = desk.get(club.url("club-mail")).text
    assert re.search(r"Refused: 1</summary>\s*<p>Vic\. .*No the address &lt;b&gt;", page)
    assert "Sent: 2" in page
    [listed] = desk.get("/api/v1/clubs/elks/mail/").json()["results"]
    assert [(each["name"], each["state"]) for each in listed["emails"]][1] == ("Vic", "refused")


@pytest.mark.parametrize(
    "error",
    [SMTPRecipientsRefused({"": (451, b"Later")}), SMTPServerDisconnected(), TimeoutError()],
)
def test_a_passing_failure_is_tried_again_later(club, failures, clock, error):
    failures["una@players.test"] = error
    queue_mail(club, THREE, "Snow")
    sent()
    assert states() == ["waiting", "sent", "sent"]

    failures.clear()
    clock.behind -= sending.RETRY
    assert [message.to for message in sent()] == [["una@players.test"]]


def test_a_used_up_allowance_refuses_nobody(club, failures, clock):
    failures["una@players.test"] = SMTPDataError(550, b"5.4.5 Daily user sending limit exceeded")
    queue_mail(club, THREE, "Snow")
    for _ in range(sending.MOST_TRIES + 1):
        assert sent() == []
        clock.behind -= sending.RETRY

    failures.clear()
    assert len(sent()) == 3


def test_with_the_server_down_mail_waits_and_is_given_up_after_three_days(club, monkeypatch, clock):
    def refuse(self):
        raise ConnectionRefusedError

    monkeypatch.setattr(EmailBackend, "open", refuse)
    mailing = queue_mail(club, THREE, "Snow", "No cards tonight.")
    assert sent() == []
    assert all("could not be reached" in email.problem for email in mailing.emails.all())

    clock.behind -= sending.GIVEN_UP
    sending.sweep_mail()
    assert states() == ["dropped"] * 3
    assert club.mailings.get().text == ""
    clock.behind -= sending.KEPT
    sending.sweep_mail()
    assert states() == []


def test_past_the_daily_limit_mail_waits_for_the_next_day(club, desk, settings, clock):
    settings.EMAIL_DAILY_LIMIT = 2
    queue_mail(club, THREE, "Snow")

    assert len(sent()) == 2
    assert "as much as it may in a day" in desk.get(club.url("club-mail")).text
    clock.behind -= timedelta(days=1)
    assert len(sent()) == 1


def test_one_club_leaves_some_of_the_day_for_the_others(club, outsider, desk, settings):
    settings.EMAIL_DAILY_LIMIT = 4
    for scope in (club, club, outsider.memberships.get().club):
        queue_mail(scope, THREE, scope.name)

    assert [message.subject for message in sent()] == ["Elks", "Elks", "Elsewhere"]
    assert "as much as it may in a day" in desk.get(club.url("club-mail")).text


def test_restored_mail_uses_up_no_allowance(club, settings):
    settings.EMAIL_DAILY_LIMIT = 3
    queue_mail(club, THREE, "Old").emails.update(state="sent", sent_at=timezone.now(), due_at=None)
    queue_mail(club, THREE, "New")

    assert len(sent()) == 3


def test_a_club_that_is_being_restored_or_deleted_is_left_alone(club, clock):
    mailing = queue_mail(club, THREE, "Snow", "No cards.")
    Club.objects.update(hidden_at=timezone.now())

    assert sent() == []
    clock.behind -= sending.KEPT
    sending.sweep_mail()
    mailing.refresh_from_db()
    assert (mailing.text, states()) == ("No cards.", ["waiting"] * 3)


def test_strangers_can_cause_five_emails_a_day_to_an_address(club, outsider, clock):
    for number, scope in enumerate([*Club.objects.all()] * 4):
        queue_mail(scope, [Addressee("Una", f"UNA+{number}@players.test")], "In", limited=True)
    queue_mail(club, THREE[:2], "In", limited=True)
    queue_mail(club, THREE[:1], "Snow")
    sent()

    assert states() == [*["sent"] * 5, *["dropped"] * 4, "sent", "sent"]


def test_the_wording_the_address_and_whether_it_goes_are_decided_when_it_is_sent(club, league):
    queue_mail(league, give_addresses(club)[:2], "Then", writer=only_to_ann, about={"n": 7})
    club.players.filter(name="Ann").update(email="new@players.test")

    [message] = sent()

    assert (message.subject, message.to) == ("Now", ["new@players.test"])
    assert message.body.startswith("It is 7")
    assert club.players.get(name="Ann").links.get().key in message.body
    assert states() == ["sent", "dropped"]


def test_a_writer_that_fails_holds_up_nobody(club):
    queue_mail(club, THREE[:1], "Broken", writer=broken)
    queue_mail(club, THREE[1:], "Fine")

    assert [message.subject for message in sent()] == ["Fine", "Fine"]


@pytest.mark.parametrize(
    "name", ['Elks", <x@y.test>, "Zoë’s ' + "é" * 70, "=?utf-8?q?a=0Ab?="], ids=len
)
def test_typed_text_stays_text_in_headers(club, name):
    Club.objects.update(name=name)
    queue_mail(
        club, [Addressee("A\nCc: y@y.test", "a@players.test")], f"Hi\r\nBcc: x@y.test {name}"
    )

    [message] = sent()
    parsed = message_from_bytes(message.message().as_bytes(linesep="\r\n"), policy=policy.SMTP)

    [sender] = parsed["From"].addresses
    assert (sender.display_name, sender.username) == (name.replace("=?", "= ?"), "pitchleague")
    assert parsed["Subject"].strip() == f"Hi Bcc: x@y.test {name.replace('=?', '= ?')}"
    assert (parsed["To"], parsed["Cc"], parsed["Bcc"]) == ("a@players.test", None, None)
    assert parsed["List-Unsubscribe"].strip() == f"<{links_in(message)[0]}>"


def test_a_second_sender_waits_and_takes_over_from_a_dead_one(club, clock):
    queue_mail(club, THREE, "Snow")
    assert str(sending._claim()) == "Una"

    assert sending._claim() is None
    assert sent() == []
    clock.behind -= sending.IN_FLIGHT
    assert len(sent()) == 3


@pytest.mark.django_db(transaction=True)
def test_it_goes_after_the_commit_with_no_transaction_open(club, monkeypatch):
    in_transaction = []
    monkeypatch.setattr(
        EmailBackend, "send_messages", lambda *_: in_transaction.append(connection.in_atomic_block)
    )
    monkeypatch.setattr(sending, "TURN_SECONDS", 0)

    queue_mail(club, THREE, "Snow")

    assert in_transaction == [False] * 3


def test_the_sweep_sends_what_a_lost_task_left(club, django_capture_on_commit_callbacks):
    queue_mail(club, THREE, "Snow")

    with django_capture_on_commit_callbacks(execute=True):
        sending.sweep_mail()

    assert len(mail.outbox) == 3


def test_every_kind_of_email_has_its_links_opened():
    senders = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for path in (ROOT / "leagues").rglob("*.py")
        if "queue_mail(" in path.read_text(encoding="utf-8")
    }

    assert senders == set(EMAILS), "Say how to cause its emails, in tests/every_email.py."
