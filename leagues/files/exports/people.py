"""Tables with a row for each player or entry: rosters, standings and ratings."""

from collections.abc import Sequence

from leagues.core.names import in_name_order
from leagues.core.spreadsheets import Cell, Sheet
from leagues.models import Club, Competition, Player, Stage, StageEntry
from leagues.ranking.standings import StandingsRow
from leagues.ratings.queries import ClubRatings
from leagues.ratings.services import refresh_ratings
from leagues.standings.queries import standings_for, table_stage

_CONTACT = ("email", "phone")

_TALLY = (
    *("played", "won", "drawn", "lost", "points_for", "points_against", "difference"),
    *("league_points", "games", "average", "best_game", "sets"),
)
_STANDINGS_COLUMNS = (
    *("rank", "name", *_TALLY),
    *("adjustment", "division", "withdrawn", "tie_break", "points_awarded"),
)


def roster_sheet(scope: Club | Competition, *, contact: bool) -> Sheet:
    """In the columns that a roster is imported from."""
    ways = _CONTACT if contact else ()
    if isinstance(scope, Club):
        players = in_name_order(scope.players.values_list("name", *ways), lambda row: row[0])
        return Sheet("Roster", ("name", *ways), players)
    entries = list(scope.entries.prefetch_related("roster__player"))
    # An entry's division and seed are those of the stage that it began in.
    places = StageEntry.objects.filter(stage__competition=scope).order_by("-stage__number")
    placed = {entry: rest for entry, *rest in places.values_list("entry", "pool", "seed")}
    alone = scope.entry_kind == Competition.EntryKind.PLAYER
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


def standings_sheet(competition: Competition) -> Sheet:
    return stage_standings(table_stage(competition) or competition.stages.all()[0], "Standings")


def stage_standings(stage: Stage, title: str) -> Sheet:
    table = standings_for(stage)
    divisions = list(dict.fromkeys(row.division for row in table.rows))
    has_table = stage.handler.has_table
    ranks = {row.entry: row.rank for row in table.rows} if has_table else stage.handler.places()

    def order(row: StandingsRow) -> tuple[int, int, str]:
        """Those who share a place go by name, which is the same in every copy of the season."""
        return divisions.index(row.division), ranks.get(row.entry, 0), table.names[row.entry]

    rows = [
        [
            ranks.get(row.entry),
            table.names[row.entry],
            *(_figure(getattr(row.tally, column)) for column in _TALLY),
            _figure(sum(adjustment.points for adjustment in row.adjustments)),
            row.division,
            row.withdrawn,
            table.explain(row) if has_table else "",
            _figure(row.tally.points_awarded),
        ]
        for row in sorted(table.rows, key=order)
    ]
    return Sheet(title, _STANDINGS_COLUMNS, rows)


def ratings_sheet(club: Club) -> Sheet:
    """A file cannot say that it lags, so ratings that are behind are recomputed first."""
    refresh_ratings(club)
    rows = [
        (rank, player.name, rating.value, rating.low, rating.high, rating.games, rating.provisional)
        for rank, (player,), rating, *_ in ClubRatings(club).player_ladder()
    ]
    return Sheet("Ratings", ("rank", "name", "rating", "low", "high", "games", "provisional"), rows)


def _each(players: Sequence[Player], field: str, size: int) -> list[Cell]:
    return [getattr(player, field) for player in players] + [""] * (size - len(players))


def _figure(value: float | None) -> Cell:
    if value is None:
        return None
    return int(value) if value == int(value) else round(value, 3)
