"""A tournament day run through the real services, on a clock that this moves."""

import heapq
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from leagues.core.tonight import tonights_date
from leagues.knockouts.queries import field_of, knockout_of
from leagues.knockouts.services import set_seeds, start_bracket, start_pools
from leagues.matches.services.results import enter_score
from leagues.models import Match
from leagues.nights.services.draws import draw_next_round
from tests.cast import DESK


class Director:
    """Types each game's slip as it ends. `clock` is the one from tests/repeatable.py."""

    def __init__(self, competition, room, clock, after_result=lambda: None):
        self.competition, self.room, self.clock = competition, room, clock
        self.after_result = after_result

    def move_to(self, moment):
        self.clock.behind = datetime.now(UTC) - moment

    def wait(self, minutes):
        self.move_to(timezone.now() + timedelta(minutes=minutes))

    def run(self, plan):
        """Returns when the last result came in."""
        first, today = self.competition.stages.first(), tonights_date(self.competition.club)
        if plan.pools:
            field = list(self.competition.entries.values_list("pk", flat=True))
            start_pools(first, field, plan.pools, day=today, by=DESK)
            self.play_out()
        for number in range(plan.rounds):
            self.wait(self.room.luck.uniform(1, 6) if number else 0)
            draw_next_round(first, today, by=DESK)
            self.play_out()
        knockout = knockout_of(self.competition)
        if plan.through:
            self.wait(self.room.luck.uniform(4, 16))
            set_seeds(knockout, field_of(knockout), by=DESK)  # Whoever is listed first wins a tie.
        start_bracket(knockout, by=DESK)
        self.play_out()
        return timezone.now()

    def play_out(self):
        matches = Match.objects.filter(stage__competition=self.competition)
        seated = matches.exclude(table=None).exclude(status=Match.Status.FINISHED)
        ending, begun = [], set()
        while True:
            for match in seated.exclude(pk__in=[pk for _, pk, _ in ending]):
                entrants = match.sides.values_list("entries__number", flat=True)
                minutes, board = self.room.game(*entrants, match.table.number)
                minutes += 0 if match.pk in begun else self.room.changeover()
                begun.add(match.pk)
                ends = timezone.now() + timedelta(minutes=minutes)
                heapq.heappush(ending, (ends, match.pk, board.outcome.winners[0]))
            if not ending:
                return
            ends, pk, winner = heapq.heappop(ending)
            self.move_to(ends)
            enter_score(matches.get(pk=pk), (), winner=winner, by=DESK)
            self.after_result()
