"""Checks one game of a row: seats its players, and has the engine judge its score."""

from collections.abc import Hashable, Sequence
from datetime import date
from functools import partial

from leagues.files.reading.name_matching import MatchedSide, Sitting
from leagues.files.reading.records import BadRow, ResultRecord
from leagues.files.services.plan import Plan
from leagues.files.services.planned_matches import JudgedSheet, PlannedGame, PlannedMatch
from leagues.files.services.result_rows import OddScore, ResultRow
from leagues.formats.deciding import game_result
from leagues.matches.services.lineups import PAIR, Lineup, Sitter, fill_table
from leagues.models import Stage
from scoring.bulk import finished_game, played_game
from scoring.engine import Code, Refusal, Rules, Scoreboard, resolve_rules

ACCEPTED = "Accepted on import."
_LARGEST_SIDE = 3

Names = list[list[str]]


class Judge:
    def __init__(self, plan: Plan, stage: Stage) -> None:
        self.plan, self.stage, self.rules = plan, stage, stage.rule_set
        self._played_game = partial(played_game, rules_name=stage.rules_name, by=plan.by)
        self._finished_game = partial(finished_game, rules_name=stage.rules_name, by=plan.by)
        self._sheets: dict[Hashable, JudgedSheet] = {}
        self._sitters: dict[tuple[MatchedSide, int], list[Sitter]] = {}

    def __call__(self, row: ResultRow, match: PlannedMatch, winner: int | None) -> PlannedGame:
        """The match's next game, from the row. `winner` is one of the row's sides, if known."""
        try:
            sheet, lineup = self._judge(row, match, winner)
        except Refusal as refusal:
            raise BadRow(refusal.message) from None
        if sheet.oddity and not row.again and not self.plan.choices.accepts(row.record.row):
            raise OddScore(sheet.oddity)
        return PlannedGame(sheet, lineup, row.night or match.night)

    def _judge(
        self, row: ResultRow, match: PlannedMatch, winner: int | None
    ) -> tuple[JudgedSheet, Lineup]:
        record, order = row.record, list(map(row.sides.index, match.sides))
        own_rules = record.extras.rules or match.own_rules
        rules = resolve_rules(own_rules) if own_rules else self.rules
        lineup = self._lineup([row.matched[n] for n in order], match.next_place[1], rules)
        # An export, or a column of players beside the team's name, says exactly who sat down.
        if self.plan.substitutes and not any(
            side.spelt_out or (side.name and side.players) for side in record.sides
        ):
            lineup = self._with_substitutes(lineup, row.night or match.night)
        names = [[sitter.name for sitter in side] for side in lineup]
        scores = tuple(record.sides[n].score or 0 for n in order)
        # The lines count seats in the order of the row's own sides.
        if row.has_points and record.extras.lines and order == sorted(order):
            return self._replay(record, rules, names, scores), lineup
        winner = None if winner is None else order.index(winner)
        case = (repr(own_rules), len(names), len(names[0]), row.has_points, scores, winner)
        if case not in self._sheets:
            judge = self._from_totals if row.has_points else self._from_winner
            self._sheets[case] = judge(rules, names, scores, winner)
        elif len({name.casefold() for side in names for name in side}) < len(names) * len(names[0]):
            # A name is repeated, so let the engine raise its refusal.
            Scoreboard.start(rules, names)
        return self._sheets[case], lineup

    def _replay(
        self, record: ResultRecord, rules: Rules, names: Names, scores: tuple[int, ...]
    ) -> JudgedSheet:
        seats = [name for across in zip(*names, strict=True) for name in across]
        dealer = seats[record.extras.first_dealer % len(seats)]
        draft = self._played_game(rules, names, record.extras.lines, first_dealer=dealer)
        result = game_result(draft.game.totals, draft.game.winners, len(scores))
        if result.points != scores or not draft.game.finished:
            raise BadRow(
                "Its scores are not what its hands add up to. To keep the scores, empty its "
                "“Pitchleague data” cell."
            )
        return JudgedSheet(draft, result)

    def _from_totals(
        self, rules: Rules, names: Names, scores: tuple[int, ...], winner: int | None
    ) -> JudgedSheet:
        def sheet(oddity: str = "") -> JudgedSheet:
            # Such a game can end in no other way.
            time = rules.target is None and rules.hands is None
            draft = self._finished_game(
                rules, names, scores, winner=winner, time=time, overrule_note=oddity and ACCEPTED
            )
            return JudgedSheet(draft, game_result(scores, draft.game.winners, len(scores)), oddity)

        try:
            return sheet()
        except Refusal as refusal:
            if refusal.code not in {Code.IMPOSSIBLE_SCORE, Code.WINNER_NEEDED}:
                raise
            return sheet(refusal.message)

    def _from_winner(
        self, rules: Rules, names: Names, zeros: tuple[int, ...], winner: int | None
    ) -> JudgedSheet:
        """With no winner, it is drawn."""
        named = tuple(range(len(zeros))) if winner is None else winner
        draft = self._finished_game(rules, names, (), winner=named)
        return JudgedSheet(draft, game_result(zeros, draft.game.winners, len(zeros), scored=False))

    def _lineup(self, matched: list[MatchedSide], board: int, rules: Rules) -> Lineup:
        for side in matched:
            if (side, board) not in self._sitters:
                sittings = _sittings(side, self.stage.tables_per_match, board)
                self._sitters[side, board] = list(map(self._sitter, sittings))
        sides = [self._sitters[side, board] for side in matched]
        full = all(len(side) == len(sides[0]) > 0 for side in sides)
        if full and rules.partners != "called":
            return sides
        if not full and self.plan.names.ranks_players:
            raise BadRow("Its sides are not the same size.")
        return fill_table(list(map(list, sides)), list(map(str, matched)), rules)

    def _with_substitutes(self, lineup: Lineup, night: date) -> Lineup:
        """As for a slip that is typed in."""
        seated = {sitter.name for side in lineup for sitter in side}

        def in_seat(regular: Sitter) -> Sitter:
            other = self.plan.substitutes.get((night, regular.name))
            if not other or other.name in seated or regular.substitute_for:
                return regular
            seated.add(other.name)
            self.plan.report.note(f"{other} sat in for {regular.name} on {night}, as on record.")
            return Sitter(other.name, other, regular.player)

        return [list(map(in_seat, side)) for side in lineup]

    def _sitter(self, sitting: Sitting) -> Sitter:
        player = self.plan.player
        regular = None if sitting.regular == sitting.player else player(sitting.regular)
        return Sitter(sitting.player, player(sitting.player), regular)


def _sittings(side: MatchedSide, tables: int, board: int) -> Sequence[Sitting]:
    sittings = side.sittings or [Sitting(name, name) for name in side.entrants[0].players]
    if tables > 1 and (len(sittings) > PAIR or not side.sittings):
        return sittings[board * PAIR : (board + 1) * PAIR]
    # If the row gives only a large team's name, who sat down is unknown.
    return sittings if side.sittings or len(sittings) <= _LARGEST_SIDE else ()
