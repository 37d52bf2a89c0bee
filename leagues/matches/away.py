"""What the night's own code needs to know of absences, which `leagues/absences/` records."""

from collections.abc import Collection
from datetime import date

from django.db.models import Exists, Max, OuterRef, QuerySet

from leagues.core.tonight import tonights_date
from leagues.limits import PLAYERS_IN_A_CLUB
from leagues.matches.services.lineups import PAIR
from leagues.models import Absence, CheckIn, Competition, RosterPlace, Substitution


def seats_in_an_entry(competition: Competition) -> int:
    """The rest of a team's roster are its reserves."""
    if competition.entry_kind != Competition.EntryKind.TEAM:
        return PLAYERS_IN_A_CLUB
    return PAIR * int(competition.stages.aggregate(most=Max("tables_per_match"))["most"])


def unfilled_absences(competition: Competition, days: Collection[date]) -> QuerySet[Absence]:
    filled = Substitution.objects.filter(night=OuterRef("night"), absent=OuterRef("player"))
    absences = Absence.objects.filter(night__competition=competition, night__date__in=days)
    return absences.filter(~Exists(filled))


def short_handed(competition: Competition, days: Collection[date]) -> set[tuple[date, int]]:
    """Dates and entry ids with an empty seat. They count as marked away, until they check in."""
    absences = list(unfilled_absences(competition, days).values_list("night__date", "player"))
    if not absences:
        return set()
    places = RosterPlace.objects.filter(
        entry__competition=competition,
        player__in=[player for _, player in absences],
        position__lt=seats_in_an_entry(competition),
    ).values_list("player", "entry")
    short = {(day, entry) for day, away in absences for player, entry in places if player == away}
    ticks = CheckIn.objects.filter(night__competition=competition, night__date__in=days)
    return short.difference(ticks.values_list("night__date", "entry"))


def private_substitutions(competition: Competition) -> QuerySet[Substitution]:
    """Until its night, a substitute would tell the public when someone will be away from home."""
    absence = Absence.objects.filter(night=OuterRef("night"), player=OuterRef("absent"))
    ahead = Substitution.objects.filter(
        night__competition=competition, night__date__gt=tonights_date(competition.club)
    )
    return ahead.filter(Exists(absence))
