"""A competition's nights, or one entry's, as iCalendar."""

from datetime import UTC, datetime, timedelta
from itertools import groupby

from django.db.models import Count, Max, Q
from django.utils import timezone
from icalendar import Calendar, Event, vDuration

from leagues.core.night_details import NightDetails, Timetable
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Competition, Entry, Match, MatchSide

REFRESH = timedelta(hours=12)
# How long a night with a starting time is shown in a calendar.
USUAL_NIGHT = timedelta(hours=3)
# A night with more matches than this gives only their number, to keep the file small.
MOST_LISTED = 24
# Seconds from here fit the 31 bits of a SEQUENCE until 2088.
_SEQUENCE_ZERO = datetime(2020, 1, 1, tzinfo=UTC)


def calendar_file(competition: Competition, entry: Entry | None, page: str) -> bytes:
    """An event for each night, which links to `page`."""
    matches = Match.objects.filter(stage__competition=competition)
    if entry:
        matches = matches.filter(sides__entries=entry, sides__state=MatchSide.State.PRESENT)
    counts = dict(matches.values_list("night__date").annotate(Count("pk")).order_by())
    crowded = [day for day, count in counts.items() if count > MOST_LISTED and not entry]
    listed = list_matches(matches.exclude(night__date__in=crowded), with_games=False)

    calendar = Calendar()
    calendar.add("prodid", "-//Pitchleague//Schedule//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", f"{competition}: {entry}" if entry else competition.name)
    calendar.add("refresh-interval", vDuration(REFRESH), parameters={"VALUE": "DURATION"})
    timetable, sequence = Timetable(competition), _sequence(competition)
    contact = timetable.usual.contact and f"Contact: {timetable.usual.contact}"
    by_night = {day: list(own) for day, own in groupby(listed, lambda match: match.night)}
    for night in timetable.nights.values():
        if night.called_off or not (entry and night.has_matches):
            by_night.setdefault(night.date, [])
    for day, own in sorted(by_night.items()):
        # An entry is due wherever its first match is.
        first = next((match for match in own if match.is_contested), None) if entry else None
        night = timetable.on(day, first)
        event = _timed_event(night, competition.club.time_zone)
        # The same night keeps its id, so that a calendar updates the event and adds no second.
        whose = entry.number if entry else "all"
        event.add("uid", f"{day}.{whose}.{'.'.join(competition.address)}@pitchleague")
        event.add("sequence", sequence)
        if night.called_off:
            # In the title, since Google Calendar hides an event that has STATUS:CANCELLED.
            title = f"Called off: {competition}" + f" ({night.reason})" * bool(night.reason)
        else:
            title = str(competition) + (f": {_sides(own[0])}" if entry and len(own) == 1 else "")
        event.add("summary", title)
        unlisted = f"{counts[day]:,} matches: {page}" if day in crowded else ""
        lines = [night.notice, *map(_event_line, own), unlisted, contact]
        event.add("description", "\n".join(filter(None, lines)))
        event.add("location", night.place or competition.club.name)
        event.add("transp", "TRANSPARENT")
        event.add("url", page)
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _sequence(competition: Competition) -> int:
    """Every change to a date, time or place is logged. So is a restore, which shortens the log."""
    changes = competition.club.changes.filter(Q(competition=competition) | Q(competition=None))
    log = changes.aggregate(last=Max("at", default=_SEQUENCE_ZERO), lines=Count("pk"))
    # The count tells apart two changes in one second.
    return int(max((log["last"] - _SEQUENCE_ZERO).total_seconds(), 0) + log["lines"])


def _timed_event(night: NightDetails, time_zone: str) -> Event:
    event = Event()
    event.add("dtstamp", timezone.now())
    if start := night.start(time_zone):
        event.add("dtstart", start.astimezone(UTC))
        event.add("dtend", start.astimezone(UTC) + USUAL_NIGHT)
    else:
        event.add("dtstart", night.date)
        event.add("dtend", night.date + timedelta(days=1))
    return event


def _event_line(match: ListedMatch) -> str:
    place = ", ".join(filter(None, [match.round_name, match.where.lower()]))
    line = f"{place}: {_sides(match)}" if place else _sides(match)
    return f"{line} ({own})" if (own := match.own_time_and_place) else line


def _sides(match: ListedMatch) -> str:
    if match.is_bye:
        return f"bye for {' & '.join(side.name for side in match.sides if side.entries) or 'both'}"
    return match.versus
