"""The check-in list."""

from dataclasses import dataclass

from leagues.competitions.services.attendance import ticks
from leagues.core.names import in_name_order
from leagues.models import Entry
from leagues.nights.queries.tonight import Tonight
from scoring.polling import etag_for


@dataclass(frozen=True)
class Arrival:
    """`here` is None for someone who has been neither checked in nor marked away."""

    entry: Entry
    here: bool | None


def arrivals(tonight: Tonight) -> list[Arrival]:
    ticked = ticks(tonight.competition, tonight.day)
    places = tonight.stage.places.filter(withdrawn_from=None).select_related("entry")
    listed = (Arrival(place.entry, ticked.get(place.entry_id)) for place in places)
    return in_name_order(listed, lambda arrival: arrival.entry.name)


def door_stamp(door: list[Arrival]) -> str:
    """Changes with the list, so that a screen can tell when another desk has been at it."""
    return etag_for("door", [(each.entry.number, each.entry.name, each.here) for each in door])
