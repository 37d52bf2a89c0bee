"""Plans a file of results: who each row names, which stage it is for, and what becomes of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from uuid import UUID

from pydantic import ValidationError

from leagues.core.names import clean_name, name_key
from leagues.files.reading.headings import words
from leagues.files.reading.name_matching import MatchedSide
from leagues.files.reading.records import BadRow, ResultRecord, SetUp, What
from leagues.files.services.brackets import seed_from_export
from leagues.files.services.comparing import Comparison
from leagues.files.services.leftover_entries import note_unnamed, plan_leftovers
from leagues.files.services.matching import plan_fixtures, plan_matches
from leagues.files.services.non_match_rows import date_totals, plan_non_match_rows
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import PlannedGame
from leagues.files.services.report import Effect
from leagues.files.services.result_rows import ResultRow, describe, fingerprint_of
from leagues.files.services.scheduling import become_a_league
from leagues.files.services.stored_results import KnownSides, spelling
from leagues.knockouts.queries import KnockoutSettings, settings_of
from leagues.limits import TABLES_IN_A_HALL
from leagues.models import Competition, MatchGame, Seat, Stage
from scoring.engine import Refusal, resolve_rules
from scoring.engine.wording import counted

MOST_PARTS = 20
# A game's date, and each player with their side's points.
_Sheet = tuple[date, frozenset[tuple[int, int]]]


def plan_results(plan: Plan, competition: Competition) -> None:
    records = plan.report.reading.contents.results
    parts = _parts(plan, competition, records)
    plan.names.detect_joined_names(side.name for record in records for side in record.sides)
    if plan.decides_kind and not plan.names.ranks_players and not plan.names.entrants:
        plan.names.ranks_players = _played_alone(plan, records)
    rows = _rows(plan, records, parts)
    date_totals(plan, rows)
    comparison = Comparison(plan, rows)
    saved = [row for row in rows if _is_to_be_saved(plan, row, comparison.known)]
    if plan.is_blank and _is_a_fixture_list(saved):
        become_a_league(plan, plan.current)
    for part in plan.parts:
        taken_out = [result for result in comparison.taken_out if result.part is part]
        part.removed_totals = [result.total for result in taken_out if result.total]
        if (own := [row for row in saved if row.part is part]) or taken_out:
            _plan_part(plan, part, own, comparison)
            plan_leftovers(plan, part, rows, taken_out)
    note_unnamed(plan, rows)
    _mark_copies(plan)


def _plan_part(plan: Plan, part: Part, rows: Sequence[ResultRow], comparison: Comparison) -> None:
    stage = part.stage
    fixtures = [row for row in rows if row.record.what is What.FIXTURE]
    results = [r for r in rows if r.record.what.is_match and r.record.what is not What.FIXTURE]
    # Whoever has a result is in the stage. A bracket takes nobody in once it is drawn.
    if not stage.handler.is_bracket or stage.status == Stage.Status.PLANNED:
        for row in rows:
            for entry in row.entries:
                if entry not in part.places:
                    part.enter(entry, row.record.division)
    if plan.is_blank and stage.handler.is_bracket and (results or stage.handler.is_consolation):
        seed_from_export(part, rows)
    plan_matches(plan, part, results, comparison)
    plan_fixtures(plan, part, fixtures)
    plan_non_match_rows(plan, part, [row for row in rows if not row.record.what.is_match])


def _rows(plan: Plan, records: Sequence[ResultRecord], parts: dict[str, Part]) -> list[ResultRow]:
    rows, met = [], Counter[str]()
    labels = Counter((record.night, record.round, record.match) for record in records)
    for record in records:
        night = record.night or plan.choices.night
        if record.part not in parts:
            why = f"{plan.competition} has no part called “{record.part}”."
            plan.add_line(record.row, Effect.PROBLEM, describe(record, record.sides, night), why)
            continue
        mark = fingerprint_of(record, night)
        met[mark] += 1
        before = met[mark] <= plan.history.rows[mark]
        row = ResultRow(record, parts[record.part], night, mark, imported_before=before)
        one_of_several = record.match and labels[record.night, record.round, record.match] > 1
        one_game = record.sides[0].games_won is None and one_of_several
        row.is_whole_match = record.what is What.RESULT and not one_game
        rows.append(row)
    return rows


def _is_to_be_saved(plan: Plan, row: ResultRow, known: KnownSides) -> bool:
    """If not, the report is told why. If so, its new names join the plan."""
    try:
        if row.already is None:
            row.matched = _match_sides(plan, row.record, known)
            return True
        plan.add_line(row.record.row, Effect.ALREADY, str(row), row.already)
    except BadRow as why:
        plan.add_line(row.record.row, Effect.PROBLEM, str(row), str(why))
    return False


def _match_sides(plan: Plan, record: ResultRecord, known: KnownSides) -> tuple[MatchedSide, ...]:
    matched = []
    for side in record.sides:
        if respelt := known.respelt.get(spelling(side)):
            plan.report.note(f"{side} is {respelt}, as in an earlier import.")
        matched.append(respelt or plan.names.side(side))
    entrants = [entrant for side in matched for entrant in side.entrants]
    if len(set(entrants)) < len(entrants):
        twice = next(entrant for entrant in entrants if entrants.count(entrant) > 1)
        raise BadRow(f"{twice} is named twice.")
    for entrant in entrants:
        if why := plan.entry_problem(entrant):
            raise BadRow(why)
    return tuple(matched)


def _is_a_fixture_list(rows: Sequence[ResultRow]) -> bool:
    """Whether it has matches to come, all between two sides that keep their players."""
    meetings = [row for row in rows if row.record.what.is_match and row.record.what != What.BYE]
    if not any(row.record.what is What.FIXTURE for row in meetings):
        return False
    entrants = {entrant for row in meetings for side in row.matched for entrant in side.entrants}
    players = [player for entrant in entrants for player in entrant.players]
    head_to_head = all(len(row.entries) == 2 and not row.record.extras.set_up for row in meetings)
    return head_to_head and len(set(players)) == len(players)


def _parts(
    plan: Plan, competition: Competition, records: Sequence[ResultRecord]
) -> dict[str, Part]:
    """The stage for each part that the file names. An export sets a blank competition up."""
    set_ups = {r.part: r.extras.set_up for r in records if r.extras.set_up}
    if plan.is_blank and 0 < len(set_ups) <= MOST_PARTS:
        for number, (name, set_up) in enumerate(set_ups.items(), start=1):
            if number > 1:
                games = Stage(number=number, format=Stage.Format.OPEN, name="Games")
                games.competition = competition
                plan.parts.append(Part(games))
            named = {"name": clean_name(name)} if name else {}
            settings = _stage_settings(set_up) | named
            if (
                set_up.knockout is not None
                and number > 1
                and _has_consolation(plan.parts[-2].stage)
            ):
                settings |= {"format": Stage.Format.CONSOLATION.value, "options": {}}
            plan.edit(plan.parts[-1].stage, **settings)
            tables = (set_up.knockout or {}).get("tables")
            if (
                type(tables) is int
                and 1 <= tables <= TABLES_IN_A_HALL
                and not competition.table_count
            ):
                plan.edit(competition, table_count=tables)
        if plan.decides_kind and not plan.names.ranks_players:
            plan.edit(competition, entry_kind=set_up.entry_kind)
            plan.names.ranks_players = set_up.entry_kind == Competition.EntryKind.PLAYER.value
            plan.decides_kind = False
        plan.names.shares_players = True
        plan.report.note(f"{competition} takes its rules and its ranking from the file.")
        return dict(zip(set_ups, plan.parts, strict=True))
    by_name = {name_key(part.stage.name): part for part in plan.parts}
    written = {record.part for record in records}
    found = {name: by_name[name_key(name)] for name in written if name_key(name) in by_name}
    return dict.fromkeys(["", *(written if len(written) == 1 else ())], plan.current) | found


def _has_consolation(stage: Stage) -> bool:
    return bool(settings_of(stage).consolation)


def _stage_settings(set_up: SetUp) -> dict[str, object]:
    settings = set_up.model_dump(mode="json", exclude={"entry_kind", "knockout", "double"})
    if set_up.knockout is not None:
        try:
            knockout = KnockoutSettings.model_validate(set_up.knockout)
        except ValidationError:
            damaged = "The knockout's “Pitchleague data” is damaged. Export it again."
            raise Refusal(damaged) from None
        single, double = Stage.Format.SINGLE_ELIMINATION, Stage.Format.DOUBLE_ELIMINATION
        settings["format"] = (double if set_up.double else single).value
        settings["options"] = {"knockout": knockout.model_dump(mode="json")}
    rules, name = resolve_rules(set_up.rules).as_json(), clean_name(set_up.rules_name)
    return settings | {"rules": rules, "rules_name": name, "preset": ""}


def _played_alone(plan: Plan, records: Sequence[ResultRecord]) -> bool:
    """Whether every side is one player, and not a team known by its name."""
    sides = {side for record in records for side in record.sides}
    names = {side.name or side.players[0] for side in sides}
    if any(len(side.players) > (not side.name) for side in sides):
        return False
    if any(map(plan.names.players_in, names)):
        return False
    layout = plan.report.reading.layout
    heading = set(words(layout.heading_of_names))
    if heading & {"team", "teams", "pair", "partnership"}:
        return False
    return (
        bool(heading & {"player", "players"})
        or not any(side.name for side in sides)
        or any(len(record.sides) > 2 for record in records)
        or all(map(plan.names.person.has, names))
    )


def _mark_copies(plan: Plan) -> None:
    """Games that another of the club's competitions has are rated once."""
    wanted: defaultdict[_Sheet, list[PlannedGame]] = defaultdict(list)
    for game in (g for part in plan.parts for match in part.matches for g in match.games.values()):
        sides = zip(game.lineup, game.sheet.draft.game.totals, strict=True)
        seats = [(who.player.pk, points) for side, points in sides for who in side if who.player]
        if seats and all(pk for pk, _ in seats):
            wanted[game.night, frozenset(seats)].append(game)
    copies = 0
    for original, sheet in _played_elsewhere(plan, [night for night, _ in wanted]):
        if games := wanted.get(sheet):
            games.pop().copy_of = original
            copies += 1
    if copies:
        plan.report.note(
            f"Another competition of {plan.club} has {counted(copies, 'game')} with the same date, "
            "players and score. Ratings and the club's statistics count each only once."
        )


def _played_elsewhere(plan: Plan, nights: list[date]) -> Iterable[tuple[UUID, _Sheet]]:
    if not nights or not plan.competition:
        return []
    links = MatchGame.objects.filter(
        competition__club=plan.club,
        counted=True,
        copy_of=None,
        date__range=(min(nights), max(nights)),
    ).exclude(competition=plan.competition.pk or 0)
    seated = defaultdict(list)
    seats = Seat.objects.filter(link__in=links.values("pk")).order_by()
    for link, side, player in seats.values_list("link", "side", "player"):
        seated[link].append((side, player))
    rows = links.order_by("pk").values_list("pk", "game", "date", "game__totals")
    return (
        (game, (night, frozenset((player, totals[side]) for side, player in seated[link])))
        for link, game, night, totals in rows
    )
