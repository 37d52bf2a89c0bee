"""Reads a round robin's rows as the scheduler's values, and saves what the scheduler returns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import count

from django.db.models import F, Max

from leagues.competitions.queries import holders_of, pools_of
from leagues.competitions.services.pinning import seat_at
from leagues.competitions.services.walkovers import mark_walkovers
from leagues.core.writes import save_fields
from leagues.formats.draw import Seating
from leagues.formats.packing import Fixture
from leagues.formats.scheduler import Calendar, Season, SeasonRound
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.services.matches import begun_games
from leagues.matches.services.results import move_matches
from leagues.matches.services.rounds import add_matches, games_set_aside, nights_on, tables_up_to
from leagues.matches.settled import begun_rounds, settled_matches, started_matches
from leagues.models import Match, Night, Round, Stage


class StoredSeason:
    """To the scheduler, a replacement and those whom it replaced are one entrant."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.matches = {m.id: m for m in list_matches(stage.matches.all(), with_games=False)}
        self.rounds = {turn.number: turn for turn in stage.rounds.select_related("night")}
        self.holders = holders_of(stage)
        self.settled = set(settled_matches(stage).values_list("pk", flat=True))
        self.started = set(started_matches(stage).values_list("pk", flat=True))
        on_its_night = begun_games().filter(match__stage=stage, date__gte=F("match__night__date"))
        self.started_there = set(on_its_night.values_list("match", flat=True))
        self.begun = set(begun_rounds(stage).values_list("number", flat=True))
        gone = stage.places.exclude(withdrawn_from=None).values_list("entry", flat=True)
        self.withdrawn = frozenset(gone)

    def season(self, cycles: int, calendar: Calendar, *, redate: bool) -> Season:
        """Whoever withdrew after being drawn stays in their pool, to give everyone a walkover."""
        fixtures = defaultdict(list)
        for match in self.matches.values():
            fixtures[match.round].append(self._fixture(match))
        loose = fixtures.pop(None, [])
        drawn = {entry for own in fixtures.values() for f in own for entry in f.entrants}
        pools = pools_of(self.stage, withdrawn=drawn)
        rounds = [
            self._round(turn, tuple(fixtures[number]), calendar, redate=redate)
            for number, turn in self.rounds.items()
        ]
        return Season(pools, cycles, rounds, self.withdrawn, loose)

    def save(self, rounds: Sequence[SeasonRound]) -> None:
        """Matches that are kept keep their numbers, links and games."""
        stage = self.stage
        wanted = {fixture.id for turn in rounds for fixture in turn.fixtures}
        dropped = [m.id for m in self.matches.values() if m.round and m.id not in wanted]
        with games_set_aside(stage, stage.matches.filter(pk__in=dropped)):
            stage.matches.filter(pk__in=dropped).delete()
            moved = (f.day for turn in rounds for f in turn.fixtures if f.day)
            nights = nights_on(self.stage.competition, {*moved, *(turn.day for turn in rounds)})
            self._save_rounds(rounds, nights)
            self._save_matches(rounds, nights)
        stage.rounds.exclude(number__in=[turn.number for turn in rounds]).delete()

    def _fixture(self, match: ListedMatch) -> Fixture:
        entrants = tuple(self.holders.get(entry, entry) for entry in match.entry_ids)
        own_day = match.night if match.postponed or not match.round else None
        settled = match.id in self.settled or len(entrants) > 2
        return Fixture(entrants, match.id, own_day, settled, match.id in self.started_there)

    def _round(
        self, turn: Round, fixtures: tuple[Fixture, ...], calendar: Calendar, *, redate: bool
    ) -> SeasonRound:
        day, on_the_night = turn.night.date, [f for f in fixtures if f.day is None]
        in_play = turn.status != Round.Status.SCHEDULED or any(f.started for f in on_the_night)
        is_over = turn.night.finished or day < calendar.earliest
        # A night that is over keeps its matches, whose slips may not have been typed yet.
        stays = any(f.settled for f in on_the_night) if redate else bool(fixtures)
        past = is_over and stays and day not in calendar.called_off
        moved_by_hand = day in calendar.skipped and day not in calendar.called_off and not redate
        return SeasonRound(
            turn.number,
            day,
            fixtures,
            keeps_matches=in_play or past or turn.number in self.begun,
            keeps_day=in_play or past or (moved_by_hand and bool(fixtures)),
        )

    def _save_rounds(self, rounds: Sequence[SeasonRound], nights: dict[date, Night]) -> None:
        new = []
        for turn in rounds:
            if (stored := self.rounds.get(turn.number)) is None:
                new.append(Round(stage=self.stage, number=turn.number, night=nights[turn.day]))
            elif stored.night.date != turn.day:
                save_fields(stored, night=nights[turn.day])
        self.rounds |= {turn.number: turn for turn in Round.objects.bulk_create(new)}

    def _save_matches(self, rounds: Sequence[SeasonRound], nights: dict[date, Night]) -> None:
        stage = self.stage
        arrivals = [(turn, *each) for turn in rounds for each in self._arrivals(turn)]
        tables = tables_up_to(stage.competition, self._last_table(arrivals))
        new: list[tuple[Match, Seating]] = []
        moved = []
        for turn, fixture, table in arrivals:
            match = Match(pk=fixture.id, round=self.rounds[turn.number], table=tables.get(table))
            if fixture.id:
                moved.append(match)
            else:
                match.night = nights[turn.day]
                new.append((match, (fixture.entrants[:1], fixture.entrants[1:])))
        Match.objects.bulk_update(moved, ["round", "table", "table_by_hand"], batch_size=500)
        with_games = stage.matches.filter(pk__in=[match.pk for match in moved]).exclude(games=None)
        for match in with_games.exclude(table=None).select_related("table"):
            assert match.table is not None
            seat_at(match, match.table.number)
        for day, ids in self._redated(rounds).items():
            move_matches(stage.matches.filter(pk__in=ids), nights[day])
        if new:
            last = stage.matches.aggregate(last=Max("number"))["last"] or 0
            add_matches(stage, new)
            mark_walkovers(stage.matches.filter(number__gt=last), list(self.withdrawn))

    def _last_table(self, arrivals: list[tuple[SeasonRound, Fixture, int]]) -> int:
        return max((table + self.stage.tables_per_match - 1 for *_, table in arrivals), default=0)

    def _arrivals(self, turn: SeasonRound) -> Iterator[tuple[Fixture, int]]:
        """Each fixture that is new to the round, with its lowest free table, or 0 for none."""
        queues = self.stage.handler.queues_for_tables
        stored = (self.matches[fixture.id] for fixture in turn.fixtures if fixture.id)
        staying = {match.id: match.table for match in stored if match.round == turn.number}
        taken = set(staying.values())
        free = (number for number in count(1, self.stage.tables_per_match) if number not in taken)
        for fixture in turn.fixtures:
            if fixture.id not in staying:
                yield fixture, 0 if fixture.is_bye or queues else next(free)

    def _redated(self, rounds: Sequence[SeasonRound]) -> dict[date, list[int]]:
        redated = defaultdict(list)
        for turn in rounds:
            for fixture in turn.fixtures:
                day = fixture.day or turn.day
                if fixture.id and self.matches[fixture.id].night != day:
                    redated[day].append(fixture.id)
        return redated
