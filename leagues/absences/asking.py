"""Asks substitutes by email, a few at a time, and tells each how things turn out.

`follow_up` compares what people were last told with how the night stands. Every change here ends
with it, and the sweep runs it for changes made elsewhere, such as a night called off.
"""

from contextlib import suppress
from datetime import date, timedelta

from django.core.cache import cache
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from leagues.absences import wording
from leagues.absences.queries import LOST, can_be_told, free_substitutes, not_free, open_seats
from leagues.absences.rolls import Away, Roll, roll_of
from leagues.core.tonight import long_day, tonights_date
from leagues.core.writes import locked, mark_changed
from leagues.mail.services import Addressee, can_send_mail, queue_mail, reachable
from leagues.matches.services.lineups import take_back_substitute
from leagues.models import Absence, Ask, Competition, Email, Night, Player
from pitchleague.plumbing.gone import Gone
from scoring.actors import Actor
from scoring.engine import Refusal

State = Ask.State

# How many more people than there are seats are asked at once.
SPARE = 2
SHORTEST_WAIT, LONGEST_WAIT = timedelta(minutes=30), timedelta(hours=12)
_LOOK_AGAIN_SECONDS = 120
# Lets someone mark a whole holiday, or take back a slip, before the organisers are told.
_SETTLING = timedelta(minutes=10)


def follow_up(night: Night) -> None:
    """Hold the competition's lock."""
    roll = roll_of(night.competition, night.date)
    if roll and [away for away in roll.aways if _unseat_if_lapsed(roll, away)]:
        report_open_seats(night.competition, night.date)
        roll = roll_of(night.competition, night.date)
    if not roll:
        return
    seated = [away.substitute for away in roll.aways if away.substitute and away.is_filled]
    told = [ask.player for ask in night.asks.filter(state=State.SEATED)]
    tell(roll, [player for player in seated if player not in told], State.SEATED)
    tell(roll, [player for player in told if player not in seated], State.RELEASED)

    free = {each.player for each in free_substitutes(roll)} if roll.open_seats else set()
    unwanted = night.asks.filter(state=State.ASKED).exclude(player__in=free)
    may_have_read = unwanted.filter(Q(email__state=Email.State.SENT) | Q(email__in_flight=True))
    tell(roll, [ask.player for ask in may_have_read], State.RELEASED)
    unwanted.delete()
    _ask_more(roll)


def tell(roll: Roll, players: list[Player], state: Ask.State, *, by_email: bool = True) -> None:
    """Put them in this state. Once the night has started, an email would be too late."""
    night, emails = roll.night, {}
    if by_email and not roll.has_started:
        title = wording.SUBJECTS[state].format(long_day(night.date))
        if mailing := queue_mail(night.competition, players, title, writer=wording.to_a_substitute):
            emails = {email.player_id: email for email in mailing.emails.all()}
    for player in players:
        values = {"state": state, "since": timezone.now(), "email": emails.get(player.pk)}
        night.asks.update_or_create(player=player, defaults=values)


def report_open_seats(competition: Competition, day: date) -> None:
    """Tell the organisers of any that the site is not asking for."""
    if not all(away.is_asking for away in open_seats(competition, day)):
        _tell_organisers(competition, "a seat is open", delay=_SETTLING)


def _tell_organisers(competition: Competition, subject: str, *, delay: timedelta) -> None:
    """It lists the seats that are open when it is sent, so one that is still waiting will do."""
    subject = f"{competition}: {subject}"
    if not competition.mailings.filter(subject=subject, emails__state=Email.State.WAITING).exists():
        users = (each.user for each in competition.club.memberships.select_related("user"))
        to = [Addressee(user.name or "An organiser", user.email) for user in users]
        queue_mail(competition, to, subject, writer=wording.to_an_organiser, delay=delay)


def follow_up_where_due() -> None:
    """For the sweep. A night is looked at when its competition changes, and every two minutes."""
    asked = Exists(Ask.objects.filter(night=OuterRef("pk"), state__in=[State.ASKED, State.SEATED]))
    nights = Night.objects.filter(
        asked | Exists(Absence.objects.filter(night=OuterRef("pk"))) if can_send_mail() else asked,
        date__gte=timezone.now().date() - timedelta(days=1),
        competition__club__hidden_at=None,
    ).select_related("competition__club")
    tick = int(timezone.now().timestamp()) // _LOOK_AGAIN_SECONDS
    due = {(night.pk, night.competition.version, tick): night for night in nights}
    done = cache.get("nights-followed-up", set())
    for night in (night for state, night in due.items() if state not in done):
        with suppress(Gone, Refusal), locked(night.competition):
            follow_up(night)
    cache.set("nights-followed-up", set(due), _LOOK_AGAIN_SECONDS)


def _unseat_if_lapsed(roll: Roll, away: Away) -> bool:
    """Someone who is told to stay home, or has since been given a match, must be asked afresh."""
    night, club, substitute = roll.night, roll.night.competition.club, away.substitute
    if not (away.absence and substitute) or away.has_played or night.competition.archived:
        return False
    # On the night itself, the desk may seat someone who is sitting out a round.
    busy = not_free(club, night.date, sitting_in=False) if night.date > tonights_date(club) else ()
    if has_lapsed := substitute in busy or (not away.seat and can_be_told(roll, substitute)):
        take_back_substitute(night, away.player, substitute, by=Actor.system("The schedule"))
    return has_lapsed


def _ask_more(roll: Roll) -> None:
    seats = [away.absence for away in roll.open_seats if away.absence and away.absence.asking]
    night, exhausted = roll.night, []
    if seats and can_send_mail() and roll.has_started:
        exhausted = [absence.pk for absence in seats]
    elif seats and can_send_mail():
        free = free_substitutes(roll)
        thinking = [each for each in free if each.ask and _is_awaited(roll, each.ask)]
        free = [each for each in free if each not in thinking]
        fresh = reachable(night.competition.club, [each.player for each in free if not each.answer])
        tell(roll, fresh[: max(0, len(seats) + SPARE - len(thinking))], State.ASKED)
        exhausted = [] if thinking or fresh else [absence.pk for absence in seats]
    night.absences.exclude(pk__in=exhausted).filter(nobody_left=True).update(nobody_left=False)
    if night.absences.filter(pk__in=exhausted, nobody_left=False).update(nobody_left=True):
        mark_changed(night.competition_id)
        _tell_organisers(night.competition, "nobody is left to ask", delay=timedelta(0))


def _is_awaited(roll: Roll, ask: Ask) -> bool:
    """Someone who is silent for a quarter of the time that was left no longer holds up the next."""
    state = ask.email.state if ask.email else None
    if ask.state == State.RELEASED:  # They must hear of that before they are asked again.
        return state == Email.State.WAITING
    waited = timezone.now() - ask.since
    wait = min(max((waited + roll.time_left) / 4, SHORTEST_WAIT), LONGEST_WAIT)
    return ask.state == State.ASKED and state not in LOST and waited < wait
