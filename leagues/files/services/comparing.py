"""Compares a file with the results that stand now: what it repeats, corrects and no longer has."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from leagues.files.reading.choices import Missing
from leagues.files.reading.records import What
from leagues.files.services.plan import Plan
from leagues.files.services.planned_matches import Opponents, is_on_a_pad, side_keys
from leagues.files.services.result_rows import Cell, ResultRow, fingerprint_of
from leagues.files.services.stored_results import KnownSides, StoredResult, stored_results
from leagues.models import Match

IMPORTED_BEFORE = "An earlier import brought it."

_RESULTS = {What.GAME, What.RESULT, What.FORFEIT, What.BYE}
# How many of two sides' results an undated row is compared with, to find the one that it corrects.
_MOST_TRIED = 50


class Comparison:
    """Marks each row that is there already or is a correction. Each result is claimed only once."""

    def __init__(self, plan: Plan, rows: Sequence[ResultRow]) -> None:
        self.plan, self.stored = plan, stored_results(plan)
        self.known = KnownSides(plan, rows, self.stored)
        # The results that the import takes out, to replace them or for good.
        self.taken_out: list[StoredResult] = []
        self._names = {entrant.id: str(entrant) for entrant in plan.names.entrants}
        self._claims: dict[ResultRow, list[StoredResult]] = {}
        # By who met, the night or None for any, and the points or None for any.
        self._index: defaultdict[object, deque[StoredResult]] = defaultdict(deque)
        self._of_match: defaultdict[int, list[StoredResult]] = defaultdict(list)
        for result in self.stored:
            if result.match:
                self._of_match[result.match.id].append(result)
                for night in (result.night, None):
                    for points in {_points(result.cells), None}:
                        self._index[frozenset(result.sides), night, points].append(result)
        for row in rows:
            row.matched = self.known.of(row)
        results = [row for row in rows if row.matched and row.record.what in _RESULTS]
        self._claim_repeats(results)
        self._claim_totals(rows)
        self._claim_strangers(rows)
        self._overlap = plan.history.of_one_sheet(self._claimed_imports())
        self._due = set(self._matches_due())
        for row in results:
            if row not in self._claims:
                self._find_correction(row)
        self._find_missing()
        if self.taken_out and plan.report.removed == len(plan.report.missing):
            still_there = Counter(row.fingerprint for row in rows)
            plan.dropped = list((plan.history.rows_of(plan.continues) - still_there).elements())
        self._lay_out_again(results)

    def claim(self, row: ResultRow, night: date | None, *, moved: bool = False) -> bool:
        """Take a result that says what the row says, from this night or with None from any."""
        for result in self._unclaimed(row, night, _points(row.cells)):
            if (found := self._repeated(row, result)) and (not moved or self._moved(row, result)):
                self._give(row, found)
                return True
        return False

    def has_another(self, row: ResultRow) -> bool:
        """Whether its sides have a result that night which no row of the file stands for."""
        return any(result.part is row.part for result in self._unclaimed(row, row.night))

    def _claim_repeats(self, rows: Sequence[ResultRow]) -> None:
        for row in sorted(rows, key=lambda row: row.night is None):
            if self.claim(row, row.night):
                row.already = ""
        for row in rows:
            if row.imported_before and row.already is None and self.claim(row, None, moved=True):
                row.already = "Its match has been moved to another night since."

    def _claim_totals(self, rows: Sequence[ResultRow]) -> None:
        """A total that differs replaces the old one, unless only the old one has been changed."""
        totals = {(r.part, r.sides[0][0], r.night): r for r in self.stored if r.total}
        for row in rows:
            for entry in row.entries if row.record.what is What.NIGHT_TOTAL else ():
                if row.night and (result := totals.get((row.part, entry, row.night))):
                    result.claimed = True
                    if result.cells != row.cells and not self._is_as_imported(row, result):
                        self._keep_what_was_typed(row, result)

    def _claim_strangers(self, rows: Sequence[ResultRow]) -> None:
        """A row that was imported before never brings back someone who has gone since."""
        for row in rows:
            if row.imported_before and not row.matched:
                row.already = IMPORTED_BEFORE
                unclaimed = (result for result in self.known.could_be(row) if not result.claimed)
                self._give(row, list(islice(unclaimed, 1)))

    def _find_correction(self, row: ResultRow) -> None:
        tried = islice(self._unclaimed(row, row.night), _MOST_TRIED)
        others = [result for result in tried if self._may_correct(row, result)]
        if imported := [result for result in others if self._is_as_imported(row, result)]:
            self._correct(row, imported[0])
        elif others and row.imported_before:
            if not self._keep_what_was_typed(row, others[0]):
                self._correct(row, others[0])
        elif retyped := [result for result in others if result.retyped]:
            self._correct(row, retyped[0])
            row.doubt = (
                f"It was imported before, and has been changed here to {row.was} since. "
                "Accept the row to replace that."
            )

    def _may_correct(self, row: ResultRow, result: StoredResult) -> bool:
        if row.night is None:
            # Without a date, only the round can tell a correction from one more game.
            return row.imported_before or bool(row.record.round and self._was_row(row, result))
        # In another sheet, it can be these sides' second meeting of the day.
        meet_again = (row.part, frozenset(row.sides), row.night) in self._due
        return result.batch in self._overlap or (result.part is row.part and not meet_again)

    def _matches_due(self) -> Iterator[object]:
        for part in self.plan.parts:
            for match in part.stored:
                if match.status == Match.Status.READY:
                    yield part, frozenset(side_keys(match)), match.night

    def _keep_what_was_typed(self, row: ResultRow, result: StoredResult) -> bool:
        """The row is as it was imported, so the result was changed here on purpose."""
        if not row.imported_before:
            return False
        self.plan.report.has_conflicts = True
        if self.plan.choices.prefer_file:
            return False
        now = result.in_words(list(result.sides) if result.total else row.sides, self._names)
        row.already = f"It has been changed here to {now} since, and that stays."
        self._give(row, self._with_its_match(row, result))
        return True

    def _correct(self, row: ResultRow, result: StoredResult) -> None:
        replaced = self._with_its_match(row, result)
        self._give(row, replaced)
        self.taken_out += replaced
        row.part, row.night = result.part, result.night
        row.was = ", ".join(each.in_words(row.sides, self._names) for each in replaced)

    def _with_its_match(self, row: ResultRow, result: StoredResult) -> list[StoredResult]:
        if result.match and (row.is_whole_match or row.record.what is What.FORFEIT):
            own = self._of_match[result.match.id]
            return [r for r in own if r is result or (r.batch and not r.retyped and not r.claimed)]
        return [result]

    def _find_missing(self) -> None:
        """Results that an earlier version of this sheet had, and that nobody has changed since."""
        plan, history = self.plan, self.plan.history
        plan.continues = history.of_one_sheet(
            self._claimed_imports() | history.named(plan.file_name)
        )
        for result in self.stored:
            in_play = result.match and is_on_a_pad(result.match)
            if result.batch in plan.continues and not (result.claimed or result.retyped or in_play):
                who = (" & ".join(self._names[entry] for entry in side) for side in result.sides)
                score = result.in_words(list(result.sides), self._names)
                plan.report.missing.append(f"{result.night} · {' v '.join(who)}: {score}")
                if plan.choices.missing is Missing.REMOVE:
                    result.claimed = True
                    plan.report.removed += 1
                    self.taken_out.append(result)

    def _lay_out_again(self, rows: Sequence[ResultRow]) -> None:
        """Where matches have several games, one change can move the night's others between them.

        So those are saved again, as a first import of the file would save them.
        """
        meetings: defaultdict[tuple[Opponents, date], list[ResultRow]] = defaultdict(list)
        for row in rows:
            if row.night and not row.is_whole_match:
                meetings[frozenset(row.sides), row.night].append(row)
        disturbed = {(frozenset(result.sides), result.night) for result in self.taken_out}
        for meeting, own in meetings.items():
            is_new, stage = [row.already is None for row in own], own[0].part.stage
            labelled = len({row.record.match for row in own}) < len(own) and own[0].record.match
            # New rows at the end add games to the match, if all are unlabelled single games.
            in_turn = not labelled and all(row.record.what is What.GAME for row in own)
            only_grows = is_new == sorted(is_new) and (in_turn or not any(is_new))
            several_games = labelled or stage.games * stage.tables_per_match > 1
            if several_games and (meeting in disturbed or not only_grows):
                for row in own:
                    result = next(iter(self._claims.get(row, ())), None)
                    if row.already == "" and result and self._is_as_imported(row, result):
                        row.already, row.again, row.part = None, True, result.part
                        self.taken_out.append(result)

    def _unclaimed(
        self, row: ResultRow, night: date | None, points: object = None
    ) -> Iterator[StoredResult]:
        results = self._index.get((frozenset(row.sides), night, points), deque())
        while results and results[0].claimed:
            results.popleft()
        # A season's sheet names no part, and still has the season's rows once playoffs begin.
        any_part = not row.record.part and (row.night or row.imported_before)
        return (r for r in results if not r.claimed and (any_part or r.part is row.part))

    def _repeated(self, row: ResultRow, result: StoredResult) -> list[StoredResult]:
        """The results that the row says again, starting from this one."""
        record, cells, match = row.record, result.cells_of(row.sides), result.match
        if record.what in {What.FORFEIT, What.BYE} or not (result.game and match):
            unplayed = result.game is None and record.what in {What.FORFEIT, What.BYE}
            return [result] if unplayed and [*map(bool, cells)] == [*map(bool, row.cells)] else []
        sides = [match.sides[result.sides.index(side)] for side in row.sides]
        if not row.is_whole_match:
            winners = [n for n, side in enumerate(sides) if side.position in result.game.winners]
            if not row.has_points:
                return [result] if _same_winner(record.winner, winners) else []
            return [result] if cells == row.cells and record.winner in {None, *winners} else []
        if record.sides[0].games_won is not None:
            same = [side.games_won for side in sides] == [side.games_won for side in record.sides]
        else:
            same = _same_winner(record.winner, [n for n, side in enumerate(sides) if side.won])
        games = self._of_match[match.id]
        return games if same and match.finished and not any(g.claimed for g in games) else []

    def _give(self, row: ResultRow, results: list[StoredResult]) -> None:
        self._claims[row] = results
        for result in results:
            result.claimed = True

    def _claimed_imports(self) -> set[int]:
        return {result.batch for result in self.stored if result.claimed and result.batch}

    def _is_as_imported(self, row: ResultRow, result: StoredResult) -> bool:
        # Earlier releases noted no total's points, and a backup keeps only fingerprints.
        return bool(result.match and result.batch and not result.retyped) or self._was_row(
            row, result
        )

    def _was_row(self, row: ResultRow, result: StoredResult) -> bool:
        """Whether an earlier import had this row, with that result in it."""
        cells = result.cells if result.total else result.cells_of(row.sides)
        mark = fingerprint_of(row.record, row.night, cells)
        return None not in cells and mark in self.plan.history.fingerprints

    def _moved(self, row: ResultRow, result: StoredResult) -> bool:
        """Whether it was imported, but never on the night that it has now."""
        history = self.plan.history
        imported = result.batch or history.has_restored
        return (
            bool(imported) and fingerprint_of(row.record, result.night) not in history.fingerprints
        )


def _points(cells: Sequence[Cell]) -> tuple[int, ...] | None:
    points = [cell for cell in cells if isinstance(cell, int)]
    return tuple(sorted(points)) or None


def _same_winner(named: int | None, winners: list[int]) -> bool:
    return len(winners) > 1 if named is None else winners == [named]
