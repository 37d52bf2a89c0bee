"""Who is at a table just now, on a night of open play."""

from django.db.models import QuerySet

from leagues.models import Match, MatchSide, Night, RosterPlace


def at_tables(night: Night) -> QuerySet[Match]:
    return night.matches.exclude(status=Match.Status.FINISHED).exclude(table=None)


def seated_elsewhere(night: Night, besides: Match | None = None) -> dict[int, int]:
    """By entry id, the table at which it, or anyone who would sit for it, is playing."""
    matches = at_tables(night).exclude(pk=besides.pk) if besides else at_tables(night)
    sides = MatchSide.objects.filter(match__in=matches)
    tables: dict[int, int] = dict(sides.values_list("entries", "match__table__number"))
    substitutes = dict(night.substitutions.values_list("absent", "player"))
    places = RosterPlace.objects.filter(entry__competition=night.competition_id)
    rosters = places.values_list("entry", "player")
    sitters = [(entry, substitutes.get(player, player)) for entry, player in rosters]
    of_player = {player: tables[entry] for entry, player in sitters if entry in tables}
    return {entry: of_player[player] for entry, player in sitters if player in of_player} | tables
