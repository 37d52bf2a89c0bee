"""What a player sees at their personal link, and what they can say there."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from leagues.absences import services
from leagues.absences.asking import report_open_seats
from leagues.absences.queries import can_be_told
from leagues.absences.rolls import Roll, load_rolls, roll_of
from leagues.absences.wording import why_not_needed
from leagues.core.night_details import NightDetails, about
from leagues.core.tonight import long_day
from leagues.core.writes import competition_write
from leagues.models import Ask, Competition, Player
from scoring.actors import Actor
from scoring.engine import Refusal

BY_LINK = Actor.system("A personal link")
MOST_A_DAY = 40
_MOST_NIGHTS = 60
# Each answer's service, and what is said afterwards.
_ANSWERS: dict[str, tuple[Callable[..., object], str]] = {
    "away": (services.mark_away, "Thank you. You are down as away on {}."),
    "back": (services.mark_coming, "Good. You are expected on {}."),
    "yes": (services.take_seat, "The seat is yours. You are playing on {}."),
    "no": (services.decline, "Thank you for saying. You are not playing on {}."),
    "drop": (services.decline, "Thank you for saying. You are not playing on {}."),
}


class Offer(NamedTuple):
    """One night on a player's page."""

    competition: Competition
    details: NightDetails
    words: str
    # The label of each answer that they can give.
    answers: dict[str, str]
    contact: str


def offers_for(player: Player) -> list[Offer]:
    """Requests to sit in come first, and then their nights in order."""
    offers = list[Offer]()
    asks = {ask.night_id: ask for ask in player.asks.all()}
    theirs = (
        Q(pk__in=player.roster_places.values("entry__competition"))
        | Q(pk__in=player.asks.values("night__competition"))
        | Q(pk__in=player.club.competitions.filter(nights__substitutions__player=player))
    )
    for competition in player.club.competitions.filter(theirs, archived=False):
        for roll in load_rolls(competition, competition.nights.all(), only=[player]):
            offers += _offer(roll, player, asks.get(roll.night.pk))
    offers.sort(key=lambda offer: ("no" not in offer.answers, offer.details.date))
    return offers[:_MOST_NIGHTS]


def answer(competition: Competition, day: date, player: Player, given: str) -> str:
    """Act on it if their page offers it now. Returns what to tell them."""
    with competition_write(competition):
        roll = roll_of(competition, day)
        ask = roll.night.asks.filter(player=player).first() if roll else None
        offer = next(_offer(roll, player, ask), None) if roll else None
        if not (roll and offer):
            raise Refusal(f"Nothing was changed: you are not down to play on {long_day(day)}.")
        if given not in offer.answers:
            raise Refusal(f"Nothing was changed for {long_day(day)}. {offer.words}")
        since = timezone.now() - timedelta(days=1)
        changes = player.mentions.filter(change__by=BY_LINK.label, change__at__gt=since)
        if changes.count() >= MOST_A_DAY:
            raise Refusal("That is too many changes for one day. Ask an organiser to make it.")
        service, words = _ANSWERS[given]
        service(competition, day, player, by=BY_LINK)
        if given in ("away", "drop"):
            report_open_seats(competition, day)
    return words.format(long_day(day))


def _offer(roll: Roll, player: Player, ask: Ask | None) -> Iterator[Offer]:
    """At most one."""
    competition = roll.night.competition

    def offer(words: str, details: NightDetails = roll.details, **answers: str) -> Offer:
        return Offer(competition, details, words, answers, about(competition).contact)

    away, filling, place = roll.away(player), roll.filled_by(player), roll.places.get(player)
    is_asked = ask and ask.state != Ask.State.SEATED and player.is_substitute
    if roll.night.finished or player.pk in roll.played or (filling and filling.has_played):
        return
    if roll.night.called_off:
        yield offer(f"Called off. {roll.night.reason}".strip())
    elif filling and filling.seat:
        words = f"You are sitting in for {filling.player}."
        yield offer(words, filling.seat.details, drop="I can’t make it")
    elif away and away.substitute and away.is_filled:
        if can_be_told(roll, away.substitute):
            yield offer(f"{away.substitute} sits in for you.", back="I’m coming after all")
        else:
            yield offer(f"{away.substitute} sits in for you. To come after all, tell an organiser.")
    elif away:
        yield offer("You can’t make it.", back="I’m coming after all")
    elif ask and is_asked and roll.open_seats and not (place and not place.is_reserve):
        if ask.state == Ask.State.DECLINED:
            yield offer("You said that you can’t sit in.", roll.on_offer, yes="I can after all")
        else:
            words = "A seat is open. Can you sit in?"
            yield offer(words, roll.on_offer, yes="Yes, I’ll play", no="No, I can’t")
    elif place and roll.is_announced:
        words = "You are a reserve." if place.is_reserve else "You are expected."
        yield offer(words, place.details, away="I can’t make it")
    elif ask:
        yield offer(f"You are not sitting in. {why_not_needed(roll, player)}".strip())
