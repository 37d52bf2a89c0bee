"""Tells people where their sign-up stands, on their page, by email or in a ready message."""

from datetime import timedelta

from django.utils import timezone

from leagues.core.entries_open import is_field_fixed
from leagues.core.night_details import Timetable, about
from leagues.core.writes import save_fields
from leagues.mail.services import Addressee, queue_mail
from leagues.mail.wording import Wording
from leagues.models import Competition, Email, SignUp
from leagues.sign_ups.queries import ListedSignUp, SignUpList, State
from pitchleague.plumbing.links import command_link

# Or one form could use up the whole site's mail for the day. The page gives the link anyway.
_MOST_RECEIPTS_A_DAY = 200


def state_in_words(listed: ListedSignUp) -> str:
    """Until the draw, it is the same whether or not an organiser has yet to settle its names."""
    if listed.state == State.WITHDRAWN:
        return "You have withdrawn, or an organiser has taken you off the list."
    if listed.state == State.WAITING:
        return f"You are number {listed.position} on the waiting list."
    if listed.asks_to_leave:
        return "You have asked to withdraw. The draw is made, so an organiser will see to it."
    if listed.is_held and is_field_fixed(listed.sign_up.competition):
        return "You have a place, but are not in the draw yet. Ask an organiser."
    if listed.wants_partner:
        return "You have a place, and need a partner. An organiser will pair you if they can."
    return "You are in."


def when_in_words(competition: Competition) -> str:
    if night := next(iter(Timetable(competition).to_come()), None):
        return " · ".join(filter(None, [f"{night.date:%A, %B} {night.date.day}", night.in_words]))
    return about(competition).in_words


def message_to(listed: ListedSignUp, link: str) -> Wording:
    """It repeats nothing that was typed, since the address may be anybody's."""
    competition = listed.sign_up.competition
    contact = about(competition).contact
    parts = [
        f"Your sign-up for {competition}, at {competition.club}: {state_in_words(listed)}",
        when_in_words(competition),
        f"To see your sign-up, or to withdraw:\n{link}",
        contact and f"Contact: {contact}",
    ]
    topic = "you are on the waiting list" if listed.position else "you have a place"
    return Wording(f"{competition}: {topic}", "\n\n".join(filter(None, parts)))


def send_receipt(sign_up: SignUp) -> None:
    since = timezone.now() - timedelta(days=1)
    if sign_up.competition.sign_ups.filter(created_at__gt=since).count() <= _MOST_RECEIPTS_A_DAY:
        _email(sign_up, "A sign-up was received")


def send_news(sign_up: SignUp) -> None:
    """If no email reaches them, the organiser is given the message to pass on."""
    email = _email(sign_up, "News of a sign-up")
    save_fields(sign_up, news_at=timezone.now(), news_email=email)


def write_email(email: Email) -> Wording | None:
    competition = email.mailing.competition
    assert competition is not None
    for listed in SignUpList(competition).all:
        sign_up = listed.sign_up
        if sign_up.pk == email.mailing.about["sign_up"] and listed.state != State.WITHDRAWN:
            is_latest = sign_up.news_email_id in (None, email.pk)
            if is_latest and sign_up.email:
                return message_to(listed, command_link(sign_up.get_absolute_url()))
    return None


def _email(sign_up: SignUp, title: str) -> Email | None:
    """Never to a `Player`, whose personal link would be added."""
    to, ids = [Addressee(str(sign_up), sign_up.email)], {"sign_up": sign_up.pk}
    mailing = queue_mail(
        sign_up.competition, to, title, writer=write_email, about=ids, limited=True
    )
    return mailing.emails.get() if mailing else None
