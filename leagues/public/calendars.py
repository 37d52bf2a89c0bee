"""A schedule as iCalendar: one all-day event for each night."""

from datetime import timedelta
from itertools import groupby

from django.utils import timezone
from icalendar import Calendar, Event, vDuration

from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Competition, Entry, Match, MatchSide

REFRESH = timedelta(hours=12)


def calendar_of(competition: Competition, entry: Entry | None = None, *, page: str = "") -> bytes:
    """Every night of the competition, or those of one entry. `page` is a link for each event."""
    matches = Match.objects.filter(stage__competition=competition)
    if entry:
        matches = matches.filter(sides__entries=entry, sides__state=MatchSide.State.PRESENT)
    listed = list_matches(matches, with_games=False)

    calendar = Calendar()
    calendar.add("prodid", "-//Pitchleague//Schedule//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", f"{competition}: {entry}" if entry else competition.name)
    calendar.add("refresh-interval", vDuration(REFRESH), parameters={"VALUE": "DURATION"})
    for night, group in groupby(listed, lambda match: match.night):
        own = list(group)
        event = Event()
        # The same night keeps its id, so that a calendar updates the event and adds no second.
        whose = entry.number if entry else "all"
        event.add("uid", f"{night}.{whose}.{'.'.join(competition.address)}@pitchleague")
        event.add("dtstamp", timezone.now())
        event.add("dtstart", night)
        event.add("dtend", night + timedelta(days=1))
        event.add("summary", _summary(competition, entry, own))
        event.add("description", "\n".join(map(_line, own)))
        event.add("location", competition.club.name)
        event.add("transp", "TRANSPARENT")
        if page:
            event.add("url", page)
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _summary(competition: Competition, entry: Entry | None, matches: list[ListedMatch]) -> str:
    if entry and len(matches) == 1:
        return f"{competition}: {_sides(matches[0])}"
    return competition.name


def _line(match: ListedMatch) -> str:
    place = ", ".join(filter(None, [match.round_name, match.where.lower()]))
    return f"{place}: {_sides(match)}" if place else _sides(match)


def _sides(match: ListedMatch) -> str:
    if match.is_bye:
        return f"bye for {' & '.join(side.name for side in match.sides if side.entries) or 'both'}"
    return match.versus
