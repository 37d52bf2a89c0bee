"""What is said to substitutes, organisers and players. Each writer looks at the night afresh."""

from datetime import date

from leagues.absences.rolls import Away, Roll, load_rolls, roll_of
from leagues.core.night_details import NightDetails
from leagues.core.tonight import long_day
from leagues.mail.wording import Wording
from leagues.models import Ask, Competition, Email, Player
from pitchleague.plumbing.links import command_link

SUBJECTS = {
    Ask.State.ASKED: "Can you sit in on {}?",
    Ask.State.SEATED: "You are playing on {}",
    Ask.State.RELEASED: "You are not needed as a substitute on {}",
    Ask.State.DECLINED: "You have given up your seat on {}",
}


def reminder_text(competition: Competition, details: NightDetails) -> str:
    lines = [f"{competition} is on {long_day(details.date)}.", details.in_words, details.notice]
    return "\n".join(filter(None, lines))


def to_a_substitute(email: Email) -> Wording | None:
    """Only the latest email about a night is sent, and only while it is true."""
    ask = Ask.objects.filter(email=email).select_related("night__competition__club").first()
    if not ask or not (roll := roll_of(ask.night.competition, ask.night.date)):
        return None
    competition, away = ask.night.competition, roll.filled_by(ask.player)
    if ask.state == Ask.State.ASKED and roll.open_seats and not (away or roll.has_started):
        text = (
            f"A seat is open.\n\n{reminder_text(competition, roll.on_offer)}\n\n"
            "Say yes or no on your page, below, and not in a reply. The first yes takes the seat."
        )
    elif ask.state == Ask.State.SEATED and away and away.seat:
        text = _come(competition, away.seat.details, away)
    elif ask.state in (Ask.State.RELEASED, Ask.State.DECLINED) and not away:
        text = f"Thank you. You are not sitting in for {competition} on {long_day(ask.night.date)}."
        text += f" {why_not_needed(roll, ask.player)}"
    else:
        return None
    return Wording(email.mailing.subject, text)


def why_not_needed(roll: Roll, player: Player) -> str:
    if roll.night.called_off:
        return f"The night is called off. {roll.night.reason}"
    if player in roll.expected and not roll.expected[player].is_reserve:
        return "You now have a seat of your own that night, so please come."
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
    for roll in load_rolls(competition, competition.nights.filter(date=day), only=[player]):
        if (place := roll.expected.get(player)) and not roll.has_started:
            away = roll.filled_by(player)
            if away or not roll.night.check_ins.filter(entry=place.entry, here=False).exists():
                return Wording(email.mailing.subject, _come(competition, place.details, away))
    return None


def _come(competition: Competition, details: NightDetails, away: Away | None) -> str:
    seat = f"You are sitting in for {away.player}.\n\n" if away else ""
    ending = "If you can’t make it, say so on your page, below."
    return f"{seat}{reminder_text(competition, details)}\n\n{ending}"
