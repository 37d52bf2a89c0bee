"""Puts a competition's entries in order of their ratings."""

from collections.abc import Iterable

from django.db.models import prefetch_related_objects

from leagues.models import Entry
from leagues.services.figures.ladders import ClubRatings
from leagues.services.figures.ratings import refresh_ratings


def by_rating(entries: Iterable[Entry]) -> list[Entry]:
    """The strongest first, by up-to-date ratings. Equals keep the order they were given in.

    Rosters differ in length, so each counts by its mean. Someone with no rating is average.
    """
    entries = list(entries)
    if not entries:
        return []
    club = entries[0].competition.club
    refresh_ratings(club)
    forecast = ClubRatings.of(club).forecast
    prefetch_related_objects(entries, "roster")

    def mean_skill(entry: Entry) -> float:
        players = [place.player_id for place in entry.roster.all()]
        return forecast.strength(players) / max(len(players), 1)

    return sorted(entries, key=mean_skill, reverse=True)
