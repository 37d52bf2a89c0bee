"""Who is in a club or a competition, in the columns that a roster is imported from."""

from collections.abc import Sequence

from leagues.core.names import in_name_order
from leagues.core.spreadsheets import Cell, Sheet
from leagues.models import Club, Competition, Player, StageEntry

_CONTACT = ("email", "phone")


def club_roster(club: Club, *, contact: bool) -> Sheet:
    columns = ("name", *(_CONTACT if contact else ()))
    rows = in_name_order(club.players.values_list(*columns), lambda row: row[0])
    return Sheet("Roster", columns, rows)


def competition_roster(competition: Competition, *, contact: bool) -> Sheet:
    ways = _CONTACT if contact else ()
    entries = list(competition.entries.prefetch_related("roster__player"))
    # An entry's division and seed are those of the stage that it began in.
    places = StageEntry.objects.filter(stage__competition=competition).order_by("-stage__number")
    placed = {entry: rest for entry, *rest in places.values_list("entry", "pool", "seed")}
    alone = competition.entry_kind == Competition.EntryKind.PLAYER
    size = 1 if alone else max([2, *(len(entry.players) for entry in entries)])
    numbered = [f"{word}_{n}" for word in ("player", *ways) for n in range(1, size + 1)]
    rows = [
        [
            *([] if alone else [entry.team_name]),
            *(cell for way in ("name", *ways) for cell in _each(entry.players, way, size)),
            *placed.get(entry.pk, ("", None)),
        ]
        for entry in entries
    ]
    who = ("name", *ways) if alone else ("team", *numbered)
    return Sheet("Roster", (*who, "division", "seed"), rows)


def _each(players: Sequence[Player], field: str, size: int) -> list[Cell]:
    return [getattr(player, field) for player in players] + [""] * (size - len(players))
