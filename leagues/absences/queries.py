"""The club's substitutes, fairest first, and which of them are free on a night."""

from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from leagues.absences.rolls import Away, Roll, roll_of
from leagues.core.names import sort_key
from leagues.core.tonight import tonights_date
from leagues.mail.services import can_send_mail, reachable
from leagues.matches.away import unfilled_absences
from leagues.models import AbsenceSettings, Ask, Club, Competition, Email, Player, Substitution

_REMEMBERED = timedelta(days=365)
LOST = (Email.State.REFUSED, Email.State.DROPPED)


class Candidate(NamedTuple):
    player: Player
    # The nights on which they sat in during the last year, or are going to.
    times: int
    last: date | None
    ask: Ask | None = None

    @property
    def answer(self) -> str:
        """One of "no", "asked", "not_reached" and ""."""
        if not self.ask or self.ask.state != Ask.State.ASKED:
            return "no" if self.ask and self.ask.state == Ask.State.DECLINED else ""
        return "not_reached" if self.ask.email and self.ask.email.state in LOST else "asked"


def substitutes_of(club: Club) -> list[Candidate]:
    """Whoever has sat in least comes first, and then whoever has waited longest."""
    players = club.players.filter(is_substitute=True, retired=False)
    turns = Substitution.objects.filter(
        player__in=players,
        night__called_off=False,
        night__date__gt=tonights_date(club) - _REMEMBERED,
    )
    days = defaultdict(set)
    for player, day in turns.values_list("player", "night__date"):
        days[player].add(day)
    found = (Candidate(p, len(days[p.pk]), max(days[p.pk], default=None)) for p in players)
    return sorted(found, key=lambda c: (c.times, c.last or date.min, sort_key(c.player.name)))


def not_free(club: Club, day: date, *, sitting_in: bool = True) -> set[Player]:
    """Those who are playing that date, or are away, in any of the club's competitions."""
    found = set[Player]()
    for competition in club.competitions.filter(nights__date=day, archived=False):
        if roll := roll_of(competition, day):
            places = roll.expected if sitting_in else roll.places
            found.update(player for player, at in places.items() if not at.is_reserve)
            found.update(away.player for away in roll.aways)
    return found


def can_be_told(roll: Roll, substitute: Player) -> bool:
    """Whether an email would stop a seated substitute from turning up for nothing."""
    seated = roll.night.asks.filter(player=substitute, state=Ask.State.SEATED)
    is_in_time = can_send_mail() and not roll.has_started
    to = reachable(roll.night.competition.club, [substitute]) if is_in_time else []
    return bool(to) and seated.exclude(email__state=Email.State.REFUSED).exists()


def free_substitutes(roll: Roll) -> list[Candidate]:
    """Fairest first, with those who have said no at the end."""
    club = roll.night.competition.club
    busy = not_free(club, roll.night.date)
    asks = {ask.player_id: ask for ask in roll.night.asks.select_related("email")}
    free = (each for each in substitutes_of(club) if each.player not in busy)
    with_asks = (each._replace(ask=asks.get(each.player.pk)) for each in free)
    return sorted(with_asks, key=lambda each: each.answer == "no")


def open_seats(competition: Competition, day: date) -> list[Away]:
    """In one query on a night when nobody is missing."""
    roll = roll_of(competition, day) if unfilled_absences(competition, [day]).exists() else None
    return roll.open_seats if roll else []


def settings_of(competition: Competition) -> AbsenceSettings:
    found = AbsenceSettings.objects.filter(competition=competition).first()
    return found or AbsenceSettings(competition=competition)
