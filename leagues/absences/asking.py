"""Asks substitutes by email, a few at a time, and tells each how things turn out.

`follow_up` compares what people were last told with how the night stands. Every change here ends
with it, and the sweep runs it for changes made elsewhere, such as a night called off.
"""

from contextlib import suppress
from datetime import timedelta

from django.core.cache import cache
from django.db.models import Exists, OuterRef
from django.utils import timezone

from leagues.absences import wording
from leagues.absences.queries import free_substitutes
from leagues.absences.rolls import Roll, roll_of
from leagues.core.writes import locked, mark_changed
from leagues.mail.services import Addressee, can_send_mail, queue_mail, reachable
from leagues.models import Absence, Ask, Competition, Email, Night, Player
from pitchleague.plumbing.gone import Gone

State = Ask.State

# How many more people than there are seats are asked at once.
SPARE = 2
SHORTEST_WAIT, LONGEST_WAIT = timedelta(minutes=30), timedelta(hours=12)
_LOOK_AGAIN_SECONDS = 120


def follow_up(night: Night) -> None:
    """Hold the competition's lock."""
    if not (roll := roll_of(night.competition, night.date)):
        return
    asks = {ask.player: ask for ask in roll.night.asks.select_related("player", "email")}
    seated = [away.substitute for away in roll.aways if away.substitute and away.is_filled]
    told = {player for player, ask in asks.items() if ask.state == State.SEATED}
    tell(roll, [player for player in seated if player not in told], State.SEATED)
    tell(roll, [player for player in asks if player in told - set(seated)], State.RELEASED)

    free = {each.player for each in free_substitutes(roll)} if roll.open_seats else set()
    unwanted = [
        ask
        for player, ask in asks.items()
        if ask.state == State.ASKED and player not in free and player not in seated
    ]
    tell(roll, [ask.player for ask in unwanted if _may_have_read(ask)], State.RELEASED)
    roll.night.asks.filter(pk__in=[ask.pk for ask in unwanted], state=State.ASKED).delete()
    _ask_more(roll)


def tell(roll: Roll, players: list[Player], state: Ask.State, *, by_email: bool = True) -> None:
    """Put them in this state. Once the night has started, an email would be too late."""
    night, emails = roll.night, {}
    if by_email and timezone.now() < roll.starts and not night.finished:
        titles = {State.ASKED: "Can you sit in", State.SEATED: "You are playing"}
        title = f"{titles.get(state, 'You are not needed')}: {wording.long_day(night.date)}"
        if mailing := queue_mail(night.competition, players, title, writer=wording.to_a_substitute):
            emails = {email.player_id: email for email in mailing.emails.all()}
    for player in players:
        values = {"state": state, "since": timezone.now(), "email": emails.get(player.pk)}
        night.asks.update_or_create(player=player, defaults=values)


def tell_organisers(competition: Competition, subject: str, *, delay: timedelta) -> None:
    """It lists the seats that are open when it is sent, so one that is still waiting will do."""
    subject = f"{competition}: {subject}"
    if not competition.mailings.filter(subject=subject, emails__state=Email.State.WAITING).exists():
        users = (each.user for each in competition.club.memberships.select_related("user"))
        to = [Addressee(user.name or "An organiser", user.email) for user in users]
        queue_mail(competition, to, subject, writer=wording.to_an_organiser, delay=delay)


def follow_up_where_due() -> None:
    """For the sweep. A night is looked at when its competition changes, and every two minutes."""
    if not can_send_mail():
        return
    nights = Night.objects.filter(
        Exists(Absence.objects.filter(night=OuterRef("pk")))
        | Exists(Ask.objects.filter(night=OuterRef("pk"), state__in=[State.ASKED, State.SEATED])),
        date__gte=timezone.now().date() - timedelta(days=1),
        competition__club__hidden_at=None,
    ).select_related("competition__club")
    tick = int(timezone.now().timestamp()) // _LOOK_AGAIN_SECONDS
    due = {(night.pk, night.competition.version, tick): night for night in nights}
    done = cache.get("nights-followed-up", set())
    for night in (night for state, night in due.items() if state not in done):
        with suppress(Gone), locked(night.competition):
            follow_up(night)
    cache.set("nights-followed-up", set(due), _LOOK_AGAIN_SECONDS)


def _ask_more(roll: Roll) -> None:
    seats = [away.absence for away in roll.open_seats if away.absence and away.absence.asking]
    now, night = timezone.now(), roll.night
    exhausted = []
    if seats and can_send_mail() and now < roll.starts:
        free = free_substitutes(roll)
        # Someone who is slow to answer can still say yes, but no longer holds up the next.
        thinking = [
            each
            for each in free
            if each.ask and each.answer == "asked" and now < each.ask.since + _wait(roll, each.ask)
        ]
        fresh = reachable(night.competition.club, [each.player for each in free if not each.answer])
        tell(roll, fresh[: max(0, len(seats) + SPARE - len(thinking))], State.ASKED)
        exhausted = [] if thinking or fresh else [absence.pk for absence in seats]
    night.absences.exclude(pk__in=exhausted).filter(nobody_left=True).update(nobody_left=False)
    if night.absences.filter(pk__in=exhausted, nobody_left=False).update(nobody_left=True):
        mark_changed(night.competition_id)
        tell_organisers(night.competition, "nobody is left to ask", delay=timedelta(0))


def _wait(roll: Roll, ask: Ask) -> timedelta:
    """A quarter of the time that was left."""
    return min(max((roll.starts - ask.since) / 4, SHORTEST_WAIT), LONGEST_WAIT)


def _may_have_read(ask: Ask) -> bool:
    return bool(ask.email and (ask.email.state == Email.State.SENT or ask.email.in_flight))
