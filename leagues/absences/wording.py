"""What is said to substitutes, organisers and players. Each writer looks at the night afresh."""

from datetime import date

from django.utils.dateformat import format as formatted

from leagues.absences.rolls import Roll, load_rolls, roll_of
from leagues.core.night_details import NightDetails
from leagues.mail.wording import Wording
from leagues.models import Ask, CheckIn, Competition, Email
from pitchleague.plumbing.links import command_link


def long_day(day: date) -> str:
    return formatted(day, "l, F j")


def reminder_text(competition: Competition, details: NightDetails) -> str:
    lines = [f"{competition} is on {long_day(details.date)}.", details.in_words, details.notice]
    return "\n".join(filter(None, lines))


def to_a_substitute(email: Email) -> Wording | None:
    """Only the latest email about a night is sent, and only while it is true."""
    ask = Ask.objects.filter(email=email).select_related("night__competition__club").first()
    if not ask or not (roll := roll_of(ask.night.competition, ask.night.date)):
        return None
    competition, day, seat = ask.night.competition, long_day(ask.night.date), None
    if away := roll.filled_by(ask.player):
        seat = away.seat
    if ask.state == Ask.State.ASKED and roll.open_seats and not away:
        text = (
            f"A seat is open.\n\n{reminder_text(competition, roll.details)}\n\n"
            "Say yes or no on your page, below. The first yes takes the seat."
        )
        return Wording(f"Can you sit in on {day}?", text)
    if ask.state == Ask.State.SEATED and away and seat:
        text = (
            f"You are sitting in for {away.player}.\n\n{reminder_text(competition, seat.details)}"
            "\n\nIf you can’t make it after all, say so on your page, below."
        )
        return Wording(f"You are playing on {day}", text)
    if ask.state in (Ask.State.RELEASED, Ask.State.DECLINED) and not away:
        text = f"Thank you. You are not needed for {competition} on {day}. {why_not_needed(roll)}"
        return Wording(f"You are not needed on {day}", text)
    return None


def why_not_needed(roll: Roll) -> str:
    if roll.night.called_off:
        return "The night is called off."
    if roll.open_seats:
        return ""
    return "The seat is filled." if any(a.is_filled for a in roll.aways) else "No seat is open now."


def to_an_organiser(email: Email) -> Wording | None:
    competition = email.mailing.competition
    assert competition
    if not competition.club.memberships.filter(user__email=email.address).exists():
        return None
    nights = competition.nights.exclude(absences=None)
    lines = [
        f"{long_day(roll.night.date)}: {away.player}."
        + (" Nobody is left to ask by email." if away.absence and away.absence.nobody_left else "")
        for roll in load_rolls(competition, nights, only=())
        for away in roll.open_seats
    ]
    link = command_link(competition.url("absences"))
    text = "\n".join(["These players can’t make it, and have no substitute:", "", *lines, "", link])
    return Wording(email.mailing.subject, text) if lines else None


def reminder(email: Email) -> Wording | None:
    competition, player = email.mailing.competition, email.player
    assert competition
    assert player
    day = date.fromisoformat(email.mailing.about["night"])
    rolls = load_rolls(competition, competition.nights.filter(date=day), only=[player])
    if not (rolls and (place := rolls[0].expected.get(player))):
        return None
    away = rolls[0].filled_by(player)
    marked_away = CheckIn.objects.filter(night=rolls[0].night, entry=place.entry, here=False)
    if not away and marked_away.exists():
        return None
    lines = [
        reminder_text(competition, place.details),
        f"You are sitting in for {away.player}." if away else "",
        "If you can’t make it, say so on your page, below.",
    ]
    return Wording(email.mailing.subject, "\n\n".join(filter(None, lines)))
