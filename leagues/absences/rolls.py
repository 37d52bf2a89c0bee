"""Who is expected on each night to come, who is away, and whose seat is open.

A seat is never stored. It follows from the absence and from today's schedule and rosters, so a
night that moves, a withdrawal or a change of partner opens and closes seats by itself.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from leagues.competitions.services.attendance import active_entries
from leagues.competitions.services.stages import current_stage
from leagues.core.names import in_name_order
from leagues.core.night_details import NightDetails, Timetable
from leagues.core.tonight import tonights_date
from leagues.matches.away import seats_in_an_entry
from leagues.models import (
    Absence,
    Competition,
    Entry,
    MatchSide,
    Night,
    Player,
    RosterPlace,
    Seat,
    Stage,
    Substitution,
)

# Stands in for the start of a night that names no time.
_EVENING = time(20)
_NO_GAME = (MatchSide.State.BYE, MatchSide.State.FORFEIT, MatchSide.State.WITHDRAWN)


class Place(NamedTuple):
    """A regular's part in a night."""

    entry: Entry
    is_reserve: bool
    details: NightDetails


@dataclass(frozen=True)
class Away:
    player: Player
    # None for someone who was only given a substitute at the desk.
    absence: Absence | None
    substitute: Player | None
    # None if they would not have played: a bye, a match that has moved, a reserve.
    seat: Place | None
    has_played: bool

    @property
    def is_open(self) -> bool:
        return bool(self.seat) and not (self.substitute or self.has_played)

    @property
    def is_filled(self) -> bool:
        return bool(self.substitute and (self.seat or self.has_played))

    @property
    def is_asking(self) -> bool:
        return bool(self.absence and self.absence.asking)

    @property
    def state(self) -> str:
        return "open" if self.is_open else "filled" if self.is_filled else "none"


@dataclass(frozen=True)
class Roll:
    night: Night
    details: NightDetails
    # False for a date that only an absence has made a night of.
    is_announced: bool
    places: dict[Player, Place]
    aways: list[Away]
    # The ids of the regulars in whose seats a hand has been scored.
    played: set[int]

    @property
    def time_left(self) -> timedelta:
        details = self.details._replace(starts_at=self.details.starts_at or _EVENING)
        start = details.start(self.night.competition.club.time_zone)
        assert start
        return start - timezone.now()

    @property
    def has_started(self) -> bool:
        return self.night.finished or self.time_left <= timedelta(0)

    @property
    def open_seats(self) -> list[Away]:
        """In the order that they are filled: those that the site is asking for come first."""
        return sorted((away for away in self.aways if away.is_open), key=lambda a: not a.is_asking)

    @property
    def on_offer(self) -> NightDetails:
        """When and where the next yes would play."""
        return next((away.seat.details for away in self.open_seats if away.seat), self.details)

    @property
    def expected(self) -> dict[Player, Place]:
        """The regulars who are coming, and the substitutes."""
        gone = {away.player for away in self.aways}
        coming = {player: place for player, place in self.places.items() if player not in gone}
        return coming | {a.substitute: a.seat for a in self.aways if a.substitute and a.seat}

    def away(self, player: Player) -> Away | None:
        return next((away for away in self.aways if away.player == player), None)

    def filled_by(self, player: Player) -> Away | None:
        return next((a for a in self.aways if a.substitute == player and a.is_filled), None)


def roll_of(competition: Competition, day: date) -> Roll | None:
    """None for a date that is past, or is no night."""
    return next(iter(load_rolls(competition, competition.nights.filter(date=day))), None)


def load_rolls(
    competition: Competition, nights: QuerySet[Night], only: Collection[Player] | None = None
) -> list[Roll]:
    """From tonight on, in a fixed number of queries.

    With `only`, a roll has the places of those players and of whoever is away, and no others.
    """
    wanted = list(nights.filter(date__gte=tonights_date(competition.club)))
    if not wanted:
        return []
    absences: dict[int, dict[Player, Absence]] = defaultdict(dict)
    substitutes: dict[int, dict[Player, Player]] = defaultdict(dict)
    for absence in Absence.objects.filter(night__in=wanted).select_related("player"):
        absences[absence.night_id][absence.player] = absence
    for each in Substitution.objects.filter(night__in=wanted).select_related("player", "absent"):
        substitutes[each.night_id][each.absent] = each.player
    rosters = RosterPlace.objects.filter(entry__competition=competition)
    if only is not None:
        away = set(only).union(*absences.values(), *substitutes.values())
        rosters = rosters.filter(player__in=away)
    stage, timetable = current_stage(competition), Timetable(competition)
    places, played = _places(stage, wanted, rosters, timetable), _played(competition, wanted)

    def roll(night: Night) -> Roll:
        absent, replaced, own = absences[night.pk], substitutes[night.pk], places[night.pk]
        # Open play has no seats to keep.
        seats = {p: at for p, at in own.items() if stage.handler.has_draw and not at.is_reserve}
        done = played[night.date]
        aways = [
            Away(p, absent.get(p), replaced.get(p), seats.get(p), p.pk in done)
            for p in in_name_order({*absent, *replaced})
        ]
        is_announced = night.date in timetable.nights
        return Roll(night, timetable.on(night.date), is_announced, own, aways, done)

    return list(map(roll, wanted))


def _places(
    stage: Stage, nights: list[Night], rosters: QuerySet[RosterPlace], timetable: Timetable
) -> dict[int, dict[Player, Place]]:
    competition, handler = stage.competition, stage.handler
    on = [n for n in nights if not (n.called_off or n.finished or competition.archived)]
    if stage.status != Stage.Status.PLANNED and (handler.has_schedule or handler.is_bracket):
        due = _due_by_their_matches(on, rosters, timetable)
    else:
        active = active_entries(stage) if stage.status != Stage.Status.FINISHED else []
        due = {night.pk: dict.fromkeys(active, timetable.on(night.date)) for night in on}
    seats, regulars = seats_in_an_entry(competition), rosters.select_related("player", "entry")
    places: dict[int, dict[Player, Place]] = defaultdict(dict)
    for night, entries in due.items():
        for each in regulars:
            if details := entries.get(each.entry_id):
                places[night][each.player] = Place(each.entry, each.position >= seats, details)
    return places


def _due_by_their_matches(
    nights: list[Night], rosters: QuerySet[RosterPlace], timetable: Timetable
) -> dict[int, dict[int, NightDetails]]:
    """By night and entry id, when and where its first match is."""
    no_game = MatchSide.objects.filter(match=OuterRef("match"), state__in=_NO_GAME)
    sides = MatchSide.objects.filter(
        ~Exists(no_game), match__night__in=nights, entries__in=rosters.values("entry")
    ).order_by("-match__stage__number", "-match__round__number", "-pk")
    days = {night.pk: timetable.on(night.date) for night in nights}
    due: dict[int, dict[int, NightDetails]] = defaultdict(dict)
    for night, entry, starts_at, place in sides.values_list(
        "match__night", "entries", "match__own_starts_at", "match__own_place"
    ):
        usual = days[night]
        own = usual._replace(starts_at=starts_at or usual.starts_at, place=place or usual.place)
        due[night][entry] = own
    return due


def _played(competition: Competition, nights: list[Night]) -> dict[date, set[int]]:
    seats = Seat.objects.filter(
        link__competition=competition,
        link__date__in=[night.date for night in nights],
        link__detached=False,
        link__game__last__isnull=False,
    )
    played = defaultdict(set)
    for day, player, regular in seats.values_list("link__date", "player", "substitute_for"):
        played[day].add(regular or player)
    return played
