"""The formats whose matches are made on the night. Each calls pure code in `formats/`."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from random import Random

from django.db.models import Q, QuerySet

from leagues.competitions.queries import draws_of
from leagues.competitions.services.pinning import pins_of
from leagues.formats.draw import Draw
from leagues.formats.progressive import Progressive
from leagues.formats.rotation import Rotation
from leagues.formats.swiss import swiss_round
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Match
from leagues.models.stages import Handler, Stage
from leagues.nights.services.clock import follow_head_table
from leagues.nights.services.open_play import give_way
from leagues.nights.services.options import options_of, set_table_rules, table_shape
from leagues.ranking.results import as_of_round
from leagues.ranking.settings import Measure
from leagues.standings.queries import compute_standings, load_record, standings_for
from scoring.actors import Actor

_REMEMBERED_ROUNDS = 40
_SPARE_PLAYERS = ("spare", "fives_call_partners")
_ENDING_A_ROUND = ("hands", "minutes", "with_head_table", "head_table_target")


class OpenPlay(Handler):
    format = Stage.Format.OPEN
    has_draw = False

    def after_result(self, match: Match, by: Actor) -> None:
        give_way(match, by)

    def after_match_moved(self, match: Match, by: Actor) -> None:
        give_way(match, by)


class DrawnByRound(Handler):
    """What `services/draws.py` asks of a format. Only `draw` must be written."""

    draws_rounds = True

    def draw(self, day: date, number: int, entrants: list[int]) -> Draw:
        """Round `number`, for these entry ids. It saves nothing."""
        raise NotImplementedError

    def drawn_from(self, day: date, number: int) -> dict[str, list[int]]:
        """By match number, as much of each result as the draw of round `number` depends on."""
        return {}

    def blocking_matches(self, day: date, number: int) -> QuerySet[Match]:
        """The unfinished or disputed matches that hold up the draw of round `number`."""
        unfinished = Q(round__number__lt=number) & ~Q(status=Match.Status.FINISHED)
        return self.stage.matches.filter(unfinished | Q(confirmation=Match.Confirmation.DISPUTED))

    def rounds_left(self, day: date, number: int) -> int:
        """How many of the night's rounds can be drawn at once, counting from round `number`."""
        return 1

    def rest_of_night(self, day: date, number: int, first: Draw) -> list[Draw]:
        """That many rounds, of which round `number` is `first`."""
        return [first]

    def last_table(self) -> int:
        stage = self.stage
        field = stage.places.filter(withdrawn_from=None).count()
        if self.fixed_opponents:
            return field // 2 * stage.tables_per_match
        return len(table_shape(stage).tables_for(field, options_of(stage).spare))

    def after_result(self, match: Match, by: Actor) -> None:
        follow_head_table(match)

    def result_stands_alone(self, match: Match) -> bool:
        return not options_of(self.stage).with_head_table

    def after_match_moved(self, match: Match, by: Actor) -> None:
        set_table_rules(self.stage)

    def after_rules_changed(self) -> None:
        set_table_rules(self.stage)


class Swiss(DrawnByRound):
    format = Stage.Format.SWISS
    fixed_opponents = True
    can_queue = True
    # Only some sides get a bye, so it must not cost them a game.
    bye_wins = True

    def draw(self, day: date, number: int, entrants: list[int]) -> Draw:
        """Those level in the table are ordered by seed, and those with no seed by lot."""
        stage = self.stage
        table = standings_for(stage)
        if number in table.rounds:  # A round that has begun is drawn only to compare the two.
            record = load_record(stage)
            table = compute_standings(stage, record, as_of_round(record.results, number - 1))
        rows = {row.entry: row for row in table.rows}
        seeds = dict(stage.places.exclude(seed=None).values_list("entry", "seed"))
        by_lot = Random(stage.draw_seed).sample(sorted(entrants), len(entrants))

        def standing(entry: int) -> tuple[float, int, bool, int]:
            return -rows[entry].score, rows[entry].rank, entry not in seeds, seeds.get(entry) or 0

        # Doubled, so that half a win for a draw is a whole number.
        # A percentage is turned back into wins, over the rounds so far.
        scale = 2 * (number - 1 if table.measure is Measure.PERCENTAGE else 1)
        scores = {entry: round(scale * rows[entry].score) for entry in sorted(by_lot, key=standing)}
        played = draws_of(stage.rounds.filter(number__lt=number))
        return swiss_round(scores, played).tables_moved(pins_of(stage))

    def drawn_from(self, day: date, number: int) -> dict[str, list[int]]:
        ranking = self.stage.ranking_settings

        def counts(match: ListedMatch) -> list[int]:
            if ranking.measure.needs_scores:
                return [side.points for side in match.sides]
            by_game = ranking.wins_count == "games"
            return [side.games_won if by_game else int(side.won) for side in match.sides]

        return _results(self.stage.matches.filter(round__number__lt=number), counts)


class ProgressiveParty(DrawnByRound):
    format = Stage.Format.PROGRESSIVE
    draws_partners = True
    night_options = ("rounds", "table", *_SPARE_PLAYERS, "keep_pairs", *_ENDING_A_ROUND)

    def draw(self, day: date, number: int, entrants: list[int]) -> Draw:
        stage, options = self.stage, options_of(self.stage)
        seed, shape = stage.draw_seed + number, table_shape(stage)
        party = Progressive(seed, shape, options.keep_pairs, pins_of(stage), options.spare)
        earlier = stage.rounds.filter(number__lt=number, night__date=day)
        return party.draw(entrants, draws_of(earlier, winners_first=True))

    def drawn_from(self, day: date, number: int) -> dict[str, list[int]]:
        def finishing_order(match: ListedMatch) -> list[int]:
            return [s.position for s in sorted(match.sides, key=lambda s: (-s.won, -s.points))]

        last = self.stage.rounds.filter(number__lt=number, night__date=day).last()
        return _results(last.matches.all(), finishing_order) if last else {}

    def blocking_matches(self, day: date, number: int) -> QuerySet[Match]:
        return super().blocking_matches(day, number).filter(night__date=day)


class ChangingPartners(DrawnByRound):
    format = Stage.Format.ROTATION
    draws_ahead = True
    draws_partners = True
    night_options = ("rounds", "table", *_SPARE_PLAYERS, *_ENDING_A_ROUND)

    def draw(self, day: date, number: int, entrants: list[int]) -> Draw:
        return self._chart(day, number, entrants, [], self.rounds_left(day, number))[0]

    def rounds_left(self, day: date, number: int) -> int:
        played = self.stage.rounds.filter(night__date=day, number__lt=number).count()
        return max(options_of(self.stage).rounds - played, 1)

    def rest_of_night(self, day: date, number: int, first: Draw) -> list[Draw]:
        if more := self.rounds_left(day, number) - 1:
            return [first, *self._chart(day, number, list(first.entrants), [first], more)]
        return [first]

    def _chart(
        self, day: date, number: int, players: list[int], settled: list[Draw], count: int
    ) -> list[Draw]:
        """`count` rounds to follow those before round `number`, and the `settled` ones."""
        stage, spare = self.stage, options_of(self.stage).spare
        earlier = stage.rounds.filter(number__lt=number, number__gte=number - _REMEMBERED_ROUNDS)
        # Partners are remembered from night to night, but sit-outs count for one night only.
        played = [replace(draw, out=()) for draw in draws_of(earlier.exclude(night__date=day))]
        played += [*draws_of(earlier.filter(night__date=day)), *settled]
        chart = Rotation(stage.draw_seed, table_shape(stage), spare, pins_of(stage))
        return list(chart.draw(players, count, played))


def _results(
    matches: QuerySet[Match], figures: Callable[[ListedMatch], list[int]]
) -> dict[str, list[int]]:
    played = (match for match in list_matches(matches, with_games=False) if not match.is_bye)
    return {str(match.number): figures(match) if match.finished else [] for match in played}
