"""Tournament days played out match by match, as the truth that a forecast is judged against.

It shares only the draws, the brackets and `call_matches` with the product. Every game is played
afresh, and the room, each pair, each table and each hand has a pace of its own.
"""

import heapq
from itertools import count, zip_longest
from random import Random

from leagues.formats.advancing import Result, advance
from leagues.formats.consolation import Takes, first_losers, plan_consolation
from leagues.formats.day_plans import Opening
from leagues.formats.elimination import Shape, plan_bracket
from leagues.formats.round_robin import round_robin, snake_pools
from leagues.formats.table_queue import QueuedMatch, call_matches
from scoring.engine.simulation import simulate_game

PAIRS_DIFFER_BY, TABLES_DIFFER_BY, SKILLS_DIFFER_BY = 0.12, 0.08, 0.5


class Room:
    """`rooms_differ_by` is the standard deviation of the logarithm of its pace."""

    def __init__(self, rules, seed, rooms_differ_by):
        self.rules, self.luck = rules, Random(seed)
        pace = self.luck.lognormvariate(0, rooms_differ_by)
        self.hand_minutes = (3 if rules.redraw == "none" else 4) * pace
        self._drawn = {}

    def _own(self, key, spread):
        return self._drawn.setdefault(key, self.luck.gauss(0, spread))

    def game(self, one, other, table):
        """Its minutes, and its finished scoreboard."""
        pairs = {"N": one, "S": one, "E": other, "W": other}
        skills = {name: self._own(("skill", n), SKILLS_DIFFER_BY) for name, n in pairs.items()}
        board = simulate_game(self.rules, [["N", "S"], ["E", "W"]], self.luck, skills=skills)
        slowness = sum(self._own(("pace", pair), PAIRS_DIFFER_BY) for pair in (one, other)) / 2
        slowness += self._own(("table", table), TABLES_DIFFER_BY)
        hands = (self.luck.lognormvariate(slowness - 0.03, 0.25) for _ in range(board.hands_played))
        return self.hand_minutes * sum(hands), board

    def changeover(self):
        return self.luck.uniform(1, 5)

    def match(self, entrants, table, games):
        """Its minutes, and its winner."""
        minutes, won = self.changeover(), [0, 0]
        while max(won) <= games // 2:
            length, board = self.game(*entrants, table)
            minutes += length
            won[board.outcome.winners[0]] += 1
        return minutes, entrants[won.index(max(won))]

    def play(self, ready, tables, games):
        """Minutes until `ready(results)`, which gives entrants by key, has nothing left."""
        now, seated, ending, results, ids = 0, {}, [], {}, count(1)
        while due := ready(results):
            waiting = {next(ids): key for key in due if key not in seated}
            queue = [*seated.values(), *(QueuedMatch(n, due[key]) for n, key in waiting.items())]
            for number, table in call_matches(queue, tables).items():
                key = waiting[number]
                seated[key] = QueuedMatch(number, due[key], table=table)
                minutes, winner = self.match(due[key], table, games)
                heapq.heappush(ending, (now + minutes, key, Result(due[key], winner)))
            now, key, results[key] = heapq.heappop(ending)
            del seated[key]
        return now

    def play_all(self, meetings, tables, games):
        def ready(results):
            return {at: pair for at, pair in enumerate(meetings) if at not in results}

        return self.play(ready, tables, games)

    def play_day(self, plan, entrants, tables):
        """Minutes from the first call to the last result."""
        field, minutes = list(range(1, entrants + 1)), 0
        if plan.opening is Opening.POOLS:
            rounds = zip_longest(*map(round_robin, snake_pools(field, plan.pools)))
            meetings = [a + b for draws in rounds for d in draws if d for a, b in d.tables]
            minutes += self.play_all(meetings, tables, plan.games)
        for number in range(plan.rounds):
            self.luck.shuffle(field)
            meetings = list(zip(field[::2], field[1::2], strict=False))
            minutes += self.play_all(meetings, tables, plan.games)
            minutes += self.luck.uniform(1, 6) if number else 0
        if plan.through:
            minutes += self.luck.uniform(4, 16)
        self.luck.shuffle(field)
        through = plan.through or entrants
        bracket = plan_bracket(Shape(through, plan.double))

        def ready(results):
            own = [{n: r for (s, n), r in results.items() if s == stage} for stage in (0, 1)]
            stages = [advance(bracket, field[:through], own[0])]
            if plan.takes:
                missed = plan.takes is Takes.MISSED_CUT
                seeds = field[through:] if missed else first_losers(stages[0])
                stages.append(advance(plan_consolation(len(seeds)), seeds, own[1]))
            return {
                (stage, number): progress.numbered[number].entrants
                for stage, progress in enumerate(stages)
                for number in progress.ready
            }

        return minutes + self.play(ready, tables, plan.knockout_games)
