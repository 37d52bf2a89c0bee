"""Writes the bulk of a plan under a hidden club: its people, new matches and games."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from itertools import count
from typing import TypeVar
from uuid import uuid4

from leagues.core.log import listed, log
from leagues.files.reading.name_matching import Entrant
from leagues.files.services import hidden
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import (
    MATCH_COLUMNS,
    SIDE_COLUMNS,
    PlannedGame,
    PlannedMatch,
    PlannedRound,
)
from leagues.matches.services.rounds import tables_including
from leagues.models import (
    Club,
    Competition,
    Entry,
    Match,
    MatchGame,
    MatchSide,
    Night,
    Player,
    RosterPlace,
    Round,
    Seat,
    Stage,
)
from pitchleague.plumbing.inserts import insert
from scoring.copies import save_copies
from scoring.keys import new_key

T = TypeVar("T")
# Called outside any transaction, with the matches saved so far and their total.
Progress = Callable[[int, int], None]


def stage_plan(plan: Plan, holder: Club, progress: Progress) -> "Staged":
    staged = Staged(plan, holder)

    def write(
        items: Sequence[T], add: Callable[[Sequence[T]], None], progress: Progress | None = None
    ) -> None:
        def batch(some: Sequence[T]) -> None:
            hidden.keep_alive(holder)
            add(some)

        hidden.in_batches(items, batch, progress)

    write(staged.players, staged.add_players)
    write([plan.competition] if plan.competition else [], staged.begin)
    write(plan.new_entrants, staged.add_entries)
    for part in plan.parts:
        new = [match for match in part.matches if match.is_new]
        rounds = {match.round for match in new if match.round}
        write(sorted({m.night for m in new} | {r.night for r in rounds}), staged.add_nights)
        write(sorted(rounds), partial(staged.add_rounds, part))
        write(part.matches, partial(staged.add_matches, part), progress)
    return staged


class Staged:
    """Writes the rows, and keeps the ids that they got."""

    # The plan's own competition if that is new, or else a stand-in. So are the `stages`.
    competition: Competition

    def __init__(self, plan: Plan, holder: Club) -> None:
        self.plan, self.holder = plan, holder
        self.is_new_competition = plan.competition is not None and not plan.competition.pk
        self.players = [plan.players[name] for name in plan.report.new_players]
        self.stages: dict[Part, Stage] = {}
        self.entries: dict[int, int] = {}
        self.matches: dict[PlannedMatch, int] = {}
        self.games: dict[PlannedGame, int] = {}
        self.nights: dict[date, int] = {}
        self.tables: dict[int | None, int] = {}
        self.rounds: dict[tuple[Part, PlannedRound | None], int] = {}
        self.numbers = {part: count(1) for part in plan.parts}
        # Random values, taken in order. Otherwise each batch would rewrite all of their indexes.
        matches = [match for part in plan.parts for match in part.matches]
        self.keys = sorted((new_key() for _ in matches), reverse=True)
        self.game_ids = sorted((uuid4() for m in matches for _ in m.games), key=int, reverse=True)

    def entry(self, planned: int) -> int:
        return self.entries.get(planned, planned)

    def add_players(self, players: Sequence[Player]) -> None:
        for player in players:
            player.club = self.holder
        Player.objects.bulk_create(players)
        log(self.holder, self.plan.by, "Added ", *listed(players), " to the club.")

    def begin(self, competitions: Sequence[Competition]) -> None:
        plan, [competition] = self.plan, competitions
        if self.is_new_competition:
            self.competition, competition.club = competition, self.holder
            competition.save()
            log(competition, plan.by, f"Started {competition} (Imported).")
        else:
            self.competition = hidden.hidden_competition(self.holder)
        for part in plan.parts:
            if part.stage.pk:
                self.stages[part] = hidden.hidden_stage(self.competition, part.stage)
            else:
                self.stages[part], part.stage.competition = part.stage, self.competition
                part.stage.save()
        numbers = {m.record.table for p in plan.parts for m in p.matches if m.record and m.is_new}
        tables = tables_including(self.competition, {number for number in numbers if number})
        self.tables = {number: table.pk for number, table in tables.items()}

    def add_entries(self, entrants: Sequence[Entrant]) -> None:
        entries = Entry.objects.bulk_create(
            Entry(competition=self.competition, number=e.number, team_name=e.team, name=str(e))
            for e in entrants
        )
        self.entries |= {e.id: entry.pk for e, entry in zip(entrants, entries, strict=True)}
        insert(
            RosterPlace(),
            ("entry", "player", "position"),
            (
                (self.entry(entrant.id), self.plan.players[name].pk, position)
                for entrant in entrants
                for position, name in enumerate(entrant.players)
            ),
        )

    def add_nights(self, days: Sequence[date]) -> None:
        new = (Night(competition=self.competition, date=d) for d in days if d not in self.nights)
        self.nights |= {night.date: night.pk for night in Night.objects.bulk_create(new)}

    def add_rounds(self, part: Part, rounds: Sequence[PlannedRound]) -> None:
        ids = insert(
            Round(stage=self.stages[part], status=Round.Status.CLOSED),
            ("number", "title", "night"),
            ((number, title, self.nights[night]) for number, title, night in rounds),
        )
        self.rounds |= {(part, round_): pk for round_, pk in zip(rounds, ids, strict=True)}

    def add_matches(self, part: Part, matches: Sequence[PlannedMatch]) -> None:
        """The new ones, and the new games of all."""
        new = [match for match in matches if match.is_new]
        ids = insert(
            Match(stage=self.stages[part]),
            ("number", "round", "night", "table", "key", *MATCH_COLUMNS),
            (
                (
                    *(next(self.numbers[part]), self.rounds.get((part, match.round))),
                    *(self.nights[match.night], self._table(match), self.keys.pop()),
                    *match.columns,
                )
                for match in new
            ),
        )
        self.matches.update(zip(new, ids, strict=True))
        sides = insert(
            MatchSide(),
            ("match", "position", *SIDE_COLUMNS),
            (
                (self.matches[match], position, *columns)
                for match in new
                for position, columns in enumerate(match.side_columns)
            ),
        )
        entries = zip(sides, (side for match in new for side in match.sides), strict=True)
        insert(
            MatchSide.entries.through(),
            ("matchside", "entry"),
            ((side, self.entry(entry)) for side, own in entries for entry in own),
        )
        self._add_games(matches)

    def _add_games(self, matches: Sequence[PlannedMatch]) -> None:
        """None is counted yet, which keeps them out of the statistics of the club's players."""
        placed = [(match, at, game) for match in matches for at, game in match.games.items()]
        games = [game for *_, game in placed]
        ids = save_copies([(game.sheet.draft, game.names) for game in games], self.game_ids.pop)
        links = insert(
            MatchGame(competition=self.competition),
            ("game", "match", "table", "date", "copy_of", "number", "board"),
            (
                (pk, self.matches.get(match), self._table(match), game.night, game.copy_of, *at)
                for pk, (match, at, game) in zip(ids, placed, strict=True)
            ),
        )
        self.games.update(zip(games, links, strict=True))
        insert(
            Seat(),
            ("link", "side", "position", "player", "substitute_for"),
            (
                (link, side, position, who.player.pk, who.substitute_for and who.substitute_for.pk)
                for link, game in zip(links, games, strict=True)
                for side, sitters in enumerate(game.lineup)
                for position, who in enumerate(sitters)
                if who.player
            ),
        )

    def _table(self, match: PlannedMatch) -> int | None:
        return self.tables.get(match.record.table) if match.record and match.is_new else None
