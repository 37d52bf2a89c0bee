"""A competition's results, schedule and hands, as tables whose rows have any number of sides."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Q

from leagues.core.spreadsheets import Cell, Sheet
from leagues.files.reading.records import Extras, SetUp, What
from leagues.knockouts.queries import settings_of
from leagues.matches.queries import ListedGame, ListedMatch, list_matches
from leagues.models import Competition, Match, MatchGame, MatchSide, Seat, Stage, StageEntry
from leagues.standings.queries import StageRecord, load_record
from scoring.engine import Adjustment, Passed, Played, Row
from scoring.lines import line_json
from scoring.models import Game, Hand
from scoring.sheets import sheet_of

_RESULTS_COLUMNS = (
    *("date", "part", "division", "round", "table", "match", ("side", "score"), "winner"),
    *(("players",), "record", "note", "pitchleague_data"),
)

_SCHEDULE_COLUMNS = ("date", "part", "round", "table", "match", ("side", "score"), "winner")

_HANDS_COLUMNS = (
    *("date", "part", "round", "match", "game", "hand", "dealer", "bidder", "partner", "bid"),
    *("trump", "outcome", "points", ("side", "change", "total"), "note"),
)
_OUTCOMES = {True: "made", False: "set", None: "no bid"}
# What one cell of a workbook holds, less room for the set-up.
_LONGEST_CELL = 28_000

Cells = dict[str, Cell]


@dataclass
class _SidedRow:
    cells: Cells
    sides: list[Cells] = field(default_factory=list)
    # The fields of the results' last column.
    extras: dict[str, Any] = field(default_factory=dict)

    def all_cells(self) -> Cells:
        sides = enumerate(self.sides, start=1)
        return self.cells | {f"{key}_{n}": cell for n, side in sides for key, cell in side.items()}


def results_sheet(competition: Competition) -> Sheet:
    """All that the standings come from, in a table that imports to the same standings."""
    rows = []
    for stage in competition.stages.all():
        if stage.number > 1 and stage.status == Stage.Status.PLANNED:
            continue
        for index, row in enumerate(_stage_rows(stage)):
            if index == 0:
                row.extras["set_up"] = _set_up(stage)
            row.cells |= {"part": stage.name, "pitchleague_data": _json(row.extras)}
            rows.append(row)
    return _sided_sheet("Results", _RESULTS_COLUMNS, rows)


def schedule_sheet(competition: Competition) -> Sheet:
    """Every match, played or not. With scores typed into its blanks, it imports as results."""
    rows: list[_SidedRow] = []
    for stage in competition.stages.all():
        for match in list_matches(stage.matches.all(), todays_names=True):
            own = [row for _, row in _game_rows(match)]
            if not (own and match.finished):
                own.append(_unplayed_row(match))
            rows += (_SidedRow(row.cells | {"part": stage.name}, row.sides) for row in own)
    return _sided_sheet("Schedule", _SCHEDULE_COLUMNS, rows)


def hands_sheet(competition: Competition) -> Sheet:
    """Every line of every score sheet that was kept hand by hand."""
    links = (
        MatchGame.objects.filter(match__stage__competition=competition, detached=False)
        .filter(game__totals_only=False, game__last__isnull=False)
        .select_related("game", "match__stage", "match__round")
        .prefetch_related("game__hands")
        .order_by("match__stage__number", "date", "match__number", "number", "board")
    )
    rows = []
    for link in links.iterator(chunk_size=500):
        match, names = link.match, link.game.side_names
        assert match is not None
        cells: Cells = {
            "date": link.date,
            "part": match.stage.name,
            "round": match.round.number if match.round else None,
            "match": match.number,
            "game": (link.number - 1) * match.stage.tables_per_match + link.board + 1,
        }
        called = link.game.rules["partners"] == "called"
        # The order of a stored line's own points differs between databases.
        order = [point["key"] for point in link.game.rules["points"]]
        for number, row in enumerate(sheet_of(link.game).rows, start=1):
            sides: list[Cells] = [
                {"side": name, "change": change, "total": total}
                for name, change, total in zip(names, row.change, row.totals, strict=True)
            ]
            camps = ["bidders", "defenders"] if called else names
            rows.append(_SidedRow(cells | {"hand": number} | _hand_cells(row, camps, order), sides))
    return _sided_sheet("Hands", _HANDS_COLUMNS, rows)


def _sided_sheet(
    title: str, columns: Sequence[str | tuple[str, ...]], rows: Sequence[_SidedRow]
) -> Sheet:
    """A tuple of columns is repeated for each side: `side_1`, `score_1`, `side_2`, `score_2`."""
    most = max([2, *(len(row.sides) for row in rows)])
    names: list[str] = []
    for column in columns:
        if isinstance(column, str):
            names.append(column)
        else:
            names += [f"{name}_{n}" for n in range(1, most + 1) for name in column]
    return Sheet(title, names, [list(map(row.all_cells().get, names)) for row in rows])


def _match_cells(match: ListedMatch) -> Cells:
    return {"date": match.night, "round": match.round, "table": match.table, "match": match.number}


def _game_rows(match: ListedMatch) -> Iterator[tuple[ListedGame, _SidedRow]]:
    for game in match.games:
        if game.counted:
            winner = match.sides[game.winners[0]].name if len(game.winners) == 1 else None
            sides: list[Cells] = [
                {"side": side.name, "score": points if game.scored else None}
                for side, points in zip(match.sides, game.points, strict=True)
            ]
            own: Cells = {"date": game.date, "winner": winner}
            yield game, _SidedRow(_match_cells(match) | own, sides)


def _unplayed_row(match: ListedMatch) -> _SidedRow:
    """A bye, a forfeit, or a match that is still to come."""
    sides: list[Cells] = [
        {"side": "Bye"}
        if side.state == MatchSide.State.BYE
        else {"side": side.name, "score": side.state if side.absent else None}
        for side in match.sides
    ]
    return _SidedRow(_match_cells(match), sides)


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
    if knockout is not None and (tables := stage.competition.table_count):
        knockout["tables"] = tables
    return SetUp.model_validate(
        {name: getattr(stage, name) for name in fields}
        | {"entry_kind": stage.competition.entry_kind, "ranking": ranking}
        | {"knockout": knockout, "double": handler.is_double}
    )


def _stage_rows(stage: Stage) -> Iterator[_SidedRow]:
    record, is_bracket = load_record(stage), stage.handler.is_bracket
    places = list(stage.places.select_related("entry").prefetch_related("entry__roster__player"))
    with_games = MatchGame.objects.filter(match__stage=stage).values("match")
    begun = stage.matches.filter(Q(status=Match.Status.FINISHED) | Q(pk__in=with_games))
    listed = list_matches(begun, todays_names=True)
    matches = list(_match_rows(stage, record, listed, places))
    named = {side["side"] for row in matches for side in row.sides}
    named |= {e.name for m in listed if m.games for e in m.entries}
    for place in _seeded(places) if is_bracket else places:
        entry = place.entry
        # Games alone do not show a team's reserves, a late start, or someone yet to play.
        is_team = bool(entry.team_name) and len(entry.players) != 2
        if is_bracket or is_team or place.first_round > 1 or entry.name not in named:
            side: Cells = {"side": entry.name, "players": " & ".join(map(str, entry.players))}
            cells: Cells = {"round": place.first_round, "division": place.pool}
            extras = {"replaced": True} if is_bracket and place.replaced_by_id else {}
            yield _SidedRow(cells | {"record": What.ENTERED.value}, [side], extras)
    yield from matches
    yield from _non_match_rows(stage, record, places)


def _seeded(places: list[StageEntry]) -> list[StageEntry]:
    """Before the draw nobody has a seed. After it, those without one are not in the bracket.

    Whoever was replaced follows the entry that has their seed now.
    """
    seeded = [place for place in places if place.seed]
    return sorted(seeded, key=lambda place: (place.seed, bool(place.replaced_by_id))) or places


def _match_rows(
    stage: Stage, record: StageRecord, listed: list[ListedMatch], places: list[StageEntry]
) -> Iterator[_SidedRow]:
    begun = {turn.number for turn in record.results.begun_rounds()}
    divisions = {place.entry_id: place.pool for place in places}
    seats, sheets = _seats(stage), _sheets(stage)
    # Where teams have names, "Ann & Cal" could be read as a team's name.
    always_seat = any(place.entry.team_name for place in places)
    by_number = sorted(listed, key=lambda match: match.number)
    for match in by_number if stage.handler.is_bracket else listed:
        entries = match.entry_ids
        length = {"games": match.own_games, "decided_by": match.own_decided_by}
        own_length = {name: value for name, value in length.items() if value}
        division: Cells = {"division": divisions.get(entries[0]) if entries else None}
        for game, row in _game_rows(match):
            row.cells |= division | {"record": What.GAME.value}
            for position, side in enumerate(row.sides):
                sat = [name for n, name in seats[game.id] if n % len(row.sides) == position]
                if always_seat or " & ".join(sat) != side["side"]:
                    side["players"] = " & ".join(sat)
            row.extras = own_length | sheets.get(game.id, {})
            yield row
        if what := _unplayed(match, begun, stage.handler.is_bracket):
            row = _unplayed_row(match)
            row.cells |= division | {"record": what.value}
            for side in row.sides if stage.handler.is_bracket else ():
                # A bracket exports a withdrawal as a forfeit of each match.
                side["score"] = side["score"] and MatchSide.State.FORFEIT.value
            yield row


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


def _non_match_rows(
    stage: Stage, record: StageRecord, places: list[StageEntry]
) -> Iterator[_SidedRow]:
    names, results = {place.entry_id: place.entry.name for place in places}, record.results
    for total in results.night_totals:
        side: Cells = {"side": names[total.entry], "score": total.points}
        yield _SidedRow({"record": What.NIGHT_TOTAL.value, "date": total.night}, [side])
    for adjustment in results.adjustments:
        side = {"side": names[adjustment.entry], "score": adjustment.points}
        cells: Cells = {"round": adjustment.round, "note": adjustment.reason}
        yield _SidedRow(cells | {"record": What.ADJUSTMENT.value}, [side])
    for place in places:
        if place.withdrawn and not stage.handler.is_bracket:
            what = What.VOIDED if place.results_void else What.WITHDRAWN
            cells = {"record": what.value, "round": place.withdrawn_from}
            yield _SidedRow(cells, [{"side": place.entry.name}])
    for order in results.decisions:
        if len(order) > 1:
            sides: list[Cells] = [{"side": names[entry]} for entry in order]
            yield _SidedRow({"record": What.TIE_DECIDED.value}, sides)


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


def _hand_cells(row: Row, camps: list[str], order: list[str]) -> Cells:
    line = row.line
    if isinstance(line, Played):
        taken = row.points or {}
        points = (f"{point}: {camps[taken[point]]}" for point in order if point in taken)
        return {
            "dealer": row.dealer,
            "bidder": line.bidder,
            "partner": line.partner,
            "bid": line.bid,
            "trump": line.trump,
            "outcome": _OUTCOMES[row.made],
            "points": "; ".join(points),
        }
    if isinstance(line, Passed):
        return {"dealer": row.dealer, "outcome": "all passed"}
    if isinstance(line, Adjustment):
        return {"outcome": "adjustment", "note": line.note}
    return {"outcome": "time called"}
