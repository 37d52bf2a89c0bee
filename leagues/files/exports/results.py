"""All that a competition's standings come from, in a table that imports to the same standings."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from leagues.core.spreadsheets import Sheet
from leagues.files.exports.sides import Cells, SidedRow, game_rows, sided_sheet, unplayed_row
from leagues.files.reading.extras import Extras, SetUp
from leagues.files.reading.records import What
from leagues.knockouts.queries import settings_of
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Competition, MatchSide, Seat, Stage, StageEntry
from leagues.standings.queries import StageRecord, load_record
from scoring.lines import line_json
from scoring.models import Game, Hand
from scoring.sheets import sheet_of

_COLUMNS = (
    *("date", "part", "division", "round", "table", "match", ("side", "score"), "winner"),
    *(("players",), "record", "note", "pitchleague_data"),
)
# What one cell of a workbook holds, less room for the set-up.
_LONGEST_CELL = 28_000

# A row, and the fields of its last column.
_Row = tuple[SidedRow, dict[str, Any]]


def results_sheet(competition: Competition) -> Sheet:
    rows = []
    for stage in competition.stages.all():
        if stage.number > 1 and stage.status == Stage.Status.PLANNED:
            continue
        for index, (row, extras) in enumerate(_stage_rows(stage)):
            if index == 0:
                extras["set_up"] = _set_up(stage)
            row.cells |= {"part": stage.name, "pitchleague_data": _json(extras)}
            rows.append(row)
    return sided_sheet("Results", _COLUMNS, rows)


def _json(extras: dict[str, Any]) -> str | None:
    text = Extras(**extras).model_dump_json(exclude_defaults=True) if extras else "{}"
    if len(text) > _LONGEST_CELL and "lines" in extras:
        return _json({name: value for name, value in extras.items() if name != "lines"})
    return None if text == "{}" else text


def _set_up(stage: Stage) -> SetUp:
    ranking, handler = stage.ranking_settings, stage.handler
    if handler.draws_partners:
        # The imported stage has no draw, and there a round without a table is a bye.
        ranking = ranking.model_copy(update={"bye": ranking.sit_out})
    fields = ("rules", "rules_name", "games", "decided_by", "tables_per_match")
    knockout = settings_of(stage).model_dump(exclude_defaults=True) if handler.is_bracket else None
    return SetUp.model_validate(
        {name: getattr(stage, name) for name in fields}
        | {"entry_kind": stage.competition.entry_kind, "ranking": ranking}
        | {"knockout": knockout, "double": handler.is_double}
    )


def _stage_rows(stage: Stage) -> Iterator[_Row]:
    record, is_bracket = load_record(stage), stage.handler.is_bracket
    places = list(stage.places.select_related("entry").prefetch_related("entry__roster__player"))
    listed = list_matches(stage.matches.all())
    matches = list(_match_rows(stage, record, listed, places))
    named = {side["side"] for row, _ in matches for side in row.sides}
    named |= {e.name for m in listed if m.games for e in m.entries}
    for place in _seeded(places) if is_bracket else places:
        entry = place.entry
        # Games tell of a pair. They do not tell of a bench, a late start, or someone yet to play.
        is_team = bool(entry.team_name) and len(entry.players) != 2
        if is_bracket or is_team or place.first_round > 1 or entry.name not in named:
            side: Cells = {"side": entry.name, "players": " & ".join(map(str, entry.players))}
            cells: Cells = {"round": place.first_round, "division": place.pool}
            yield SidedRow(cells | {"record": What.ENTERED.value}, [side]), {}
    yield from matches
    for what, row in _rulings(stage, record, places):
        row.cells["record"] = what.value
        yield row, {}


def _seeded(places: list[StageEntry]) -> list[StageEntry]:
    """Before the draw nobody has a seed. After it, those without one are not in the bracket."""
    seeded = [place for place in places if place.seed and not place.replaced_by_id]
    return sorted(seeded, key=lambda place: place.seed or 0) or places


def _match_rows(
    stage: Stage, record: StageRecord, listed: list[ListedMatch], places: list[StageEntry]
) -> Iterator[_Row]:
    begun = {turn.number for turn in record.results.begun_rounds()}
    divisions = {place.entry_id: place.pool for place in places}
    seats, sheets = _seats(stage), _sheets(stage)
    # Beside teams' names, "Ann & Cal" could be one too.
    always_seat = any(place.entry.team_name for place in places)
    by_number = sorted(listed, key=lambda match: match.number)
    for match in by_number if stage.handler.is_bracket else listed:
        entries = match.entry_ids
        length = {"games": match.own_games, "decided_by": match.own_decided_by}
        division: Cells = {"division": divisions.get(entries[0]) if entries else None}
        for game, row in game_rows(match, stage.name):
            row.cells |= division | {"record": What.GAME.value}
            for position, side in enumerate(row.sides):
                sat = [name for n, name in seats[game.id] if n % len(row.sides) == position]
                if always_seat or " & ".join(sat) != side["side"]:
                    side["players"] = " & ".join(sat)
            own = {name: value for name, value in length.items() if value}
            yield row, own | sheets.get(game.id, {})
        if what := _unplayed(match, begun, stage.handler.is_bracket):
            row = unplayed_row(match, stage.name)
            row.cells |= division | {"record": what.value}
            for side in row.sides if stage.handler.is_bracket else ():
                # In a bracket, leaving comes to forfeiting each match that one is drawn in.
                side["score"] = side["score"] and MatchSide.State.FORFEIT.value
            yield row, {}


def _unplayed(match: ListedMatch, begun: set[int], in_bracket: bool) -> What | None:
    """Byes and walkovers are drawn in advance, and count only once their round has begun."""
    states = {side.state for side in match.sides}
    if not match.finished or states == {MatchSide.State.PRESENT}:
        return None
    if match.is_bye:
        counts = match.round in begun and not in_bracket and bool(match.sides[0].entries)
        return What.BYE if counts else None
    counts = in_bracket or MatchSide.State.FORFEIT in states or match.round in begun
    return What.FORFEIT if counts else None


def _rulings(
    stage: Stage, record: StageRecord, places: list[StageEntry]
) -> Iterator[tuple[What, SidedRow]]:
    names, results = record.names, record.results
    for total in results.night_totals:
        side: Cells = {"side": names[total.entry], "score": total.points}
        yield What.NIGHT_TOTAL, SidedRow({"date": total.night}, [side])
    for adjustment in results.adjustments:
        side = {"side": names[adjustment.entry], "score": adjustment.points}
        cells: Cells = {"round": adjustment.round, "note": adjustment.reason}
        yield What.ADJUSTMENT, SidedRow(cells, [side])
    for place in places:
        if place.withdrawn and not stage.handler.is_bracket:
            what = What.VOIDED if place.results_void else What.WITHDRAWN
            yield what, SidedRow({"round": place.withdrawn_from}, [{"side": place.entry.name}])
    for order in results.decisions:
        if len(order) > 1:
            yield What.TIE_DECIDED, SidedRow({}, [{"side": names[entry]} for entry in order])


def _seats(stage: Stage) -> defaultdict[UUID, list[tuple[int, str]]]:
    """Who sat in each game, and on which of its sides."""
    seats = Seat.objects.filter(link__match__stage=stage, link__counted=True)
    columns = ("link__game", "side", "player__name", "substitute_for__name")
    found = defaultdict(list)
    for game, side, player, regular in seats.values_list(*columns):
        found[game].append((side, f"{player} (for {regular})" if regular else player))
    return found


def _sheets(stage: Stage) -> dict[UUID, dict[str, Any]]:
    """For each game that its scores and its winner do not fully describe, the rest."""
    games = Game.objects.filter(link__match__stage=stage, link__counted=True)
    slips = Hand.objects.filter(game__in=games, game__totals_only=True, state=Hand.State.APPLIED)
    last_slip = dict(slips.order_by("number").values_list("game", "line"))
    found = {}
    for game in games.iterator(chunk_size=2_000):
        extras = {} if game.rules == stage.rules else {"rules": game.rules}
        if not game.totals_only or not _is_plain(game, last_slip[game.pk]):
            found[game.pk] = extras | {"first_dealer": game.seating[0]}
        elif extras:
            found[game.pk] = extras
    detailed = [pk for pk, extras in found.items() if "first_dealer" in extras]
    for start in range(0, len(detailed), 500):
        for game in games.filter(pk__in=detailed[start : start + 500]).prefetch_related("hands"):
            found[game.pk]["lines"] = _lines(game)
    return found


def _is_plain(game: Game, slip: dict[str, Any]) -> bool:
    only_totals = "final" in slip and slip.keys() <= {"final", "winner"}
    return only_totals and len(game.winners) == 1 and game.rules["partners"] != "called"


def _lines(game: Game) -> list[dict[str, Any]]:
    sheet = sheet_of(game)
    if sheet.final:
        return [line_json(sheet.final[1], sheet.start.seating)]
    return [line_json(row.line, sheet.start.seating) for row in sheet.rows]
