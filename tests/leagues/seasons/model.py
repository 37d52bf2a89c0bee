"""What has happened, kept from the organiser's actions alone. It uses none of the product's code.

Only who was drawn against whom, and when, comes from the stored `rows`. Entries and matches are
known by id, and people by name.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from tests.leagues.seasons.model_money import Books


class NoScore(tuple):
    """A game of which only the winner is known. Its totals are stored as zeros."""

    def __new__(cls, winner):
        game = super().__new__(cls, (0, 0))
        game.winner = winner
        return game


def won_by(game, side):
    return game.winner == side if isinstance(game, NoScore) else sorted(game)[-2] < game[side]


@dataclass
class Field:
    """Who is in one stage."""

    # Each entry, and the one that first had its place.
    places: dict = field(default_factory=dict)
    gone: set = field(default_factory=set)
    voided: set = field(default_factory=set)
    replaced: set = field(default_factory=set)
    # Those who have not played throughout.
    interrupted: set = field(default_factory=set)

    @property
    def active(self):
        return [entry for entry in self.places if entry not in self.gone]


@dataclass
class Model:
    # "schedule", "swiss", "partners", "open" or "bracket". Playoffs change it.
    kind: str
    today: date
    # On the club's clock, from 5 to 28: a night keeps its date until 5 a.m.
    hour: int = 12

    stage: int = 1
    fields: dict = field(default_factory=lambda: defaultdict(Field))
    divisions: dict = field(default_factory=lambda: defaultdict(str))
    # Those who were in from the start, and those in the bracket, top seed first.
    founders: set = field(default_factory=set)
    seeded: list = field(default_factory=list)
    rosters: dict = field(default_factory=dict)
    team_names: dict = field(default_factory=dict)
    # By match and entry: its date, and who played it before the roster changed.
    earlier_rosters: dict = field(default_factory=dict)
    # By date and absent player.
    substitutes: dict = field(default_factory=dict)
    # By date and entry: whether it is here.
    ticks: dict = field(default_factory=dict)
    # The date and name of each who has said that they can't make it.
    absences: set = field(default_factory=set)
    # In order, by id: "waiting", "withdrawn", or the entry that it became and its players' names.
    sign_ups: dict = field(default_factory=dict)

    cycles: int = 1
    skipped: set = field(default_factory=set)
    called_off: set = field(default_factory=set)
    finished: set = field(default_factory=set)
    # Places that were empty when the season was drawn whole.
    left_out: set = field(default_factory=set)

    # A match's games on each table: by stage, and by match where it was played at another length.
    lengths: dict = field(default_factory=dict)
    own_lengths: dict = field(default_factory=dict)
    boards: int = 1
    by_points: bool = False
    lives: int = 1

    # By match: each finished game's totals, and the sides that forfeited.
    games: dict = field(default_factory=dict)
    forfeits: dict = field(default_factory=dict)
    # Matches with a line on a sheet.
    started: set = field(default_factory=set)
    # Matches that stayed to be played, or typed, when one of their entries left.
    left_open: set = field(default_factory=set)
    # For each entry that left with nothing played since, the matches that it gave up.
    just_given: dict = field(default_factory=dict)

    measure: str = "wins"
    # What an unplayed match gives: whether it is a win, and its points or "average".
    bye: tuple = (False, 0)
    walkover: tuple = (True, 0)
    adjustments: dict = field(default_factory=dict)
    # By date and entry.
    night_totals: dict = field(default_factory=dict)
    books: Books = field(default_factory=Books)

    # By import: the totals that it gave each match.
    imports: dict = field(default_factory=dict)

    # How many tables there are to queue for, and by entry the one that it is kept at.
    tables: int | None = None
    paused: bool = False
    pins: dict = field(default_factory=dict)
    deals_pools: bool = False

    # Whom it takes, those who missed the cut if it takes them, and those who will not stay for it.
    consolation: str | None = None
    flight: list = field(default_factory=list)
    not_staying: set = field(default_factory=set)
    wants_consolation: bool = False

    # How much of the run must have gone before playoffs start.
    playoffs_from: float = 2
    has_erased: bool = False
    has_pins: bool = False
    # Whether anyone has changed division since the first draw.
    regrouped: bool = False
    # The nights on which someone left in mid-round.
    left_early: set = field(default_factory=set)

    def __post_init__(self):
        self.first_kind = self.kind

    @property
    def field(self):
        return self.fields[self.stage]

    @property
    def queues(self):
        is_tournament = self.kind == "swiss" or self.deals_pools
        return self.kind == "bracket" or (is_tournament and self.tables is not None)

    def is_over(self, day):
        return day < self.today or day in self.finished

    def may_use(self, day):
        return not self.is_over(day) and day not in self.skipped | self.called_off

    def has_begun(self, day, rows):
        return any(rows[pk].day == day for pk in self.started)

    def night_state(self, day, rows):
        if day in self.called_off:
            return "called_off"
        return "over" if self.is_over(day) else "begun" if self.has_begun(day, rows) else "to_come"

    def seated(self, entry):
        """Its roster, without a team's reserves."""
        return self.rosters[entry][: 2 * self.boards]

    def is_short_handed(self, day, entry):
        unfilled = self.absences - self.substitutes.keys()
        is_short = any((day, name) in unfilled for name in self.seated(entry))
        return is_short and (day, entry) not in self.ticks

    @property
    def marks(self):
        """The ticks, with every entry that has an empty seat as away."""
        nights = ((day, entry) for day, _ in self.absences for entry in self.rosters)
        return {key: False for key in nights if self.is_short_handed(*key)} | self.ticks

    def seats_due(self, day, rows):
        """By name, the entry of each regular who would play that night."""
        entries = self.field.active
        if self.kind in {"schedule", "bracket"} and any(
            r.stage >= self.stage for r in rows.values()
        ):
            played = (r for r in rows.values() if set(r.states) <= {"present", "undecided"})
            entries = [entry for row in played if row.day == day for entry in row.entries]
        is_on = not (day in self.called_off or day in self.finished)
        return {name: entry for entry in entries for name in self.seated(entry) if is_on}

    def here_tonight(self):
        """Those checked in or, if nobody is, all who are not marked away."""
        ticks = {entry: here for (day, entry), here in self.marks.items() if day == self.today}
        return [entry for entry in self.field.active if ticks.get(entry, not any(ticks.values()))]

    def tick(self, entries, *, here=True):
        self.ticks |= {(self.today, entry): here for entry in entries}
        alone = (self.rosters[entry] for entry in entries if here and not self.rosters[entry][1:])
        self.absences -= {(self.today, name) for [name] in alone} - self.substitutes.keys()

    def lineup(self, pk, row, board):
        """Who sits at one of a match's tables. A team sends two to each."""
        own = slice(2 * board, 2 * board + 2)
        rosters = self.rosters | {
            entry: names
            for (match, entry), (_, names) in self.earlier_rosters.items()
            if match == pk
        }
        regulars = [name for entry in row.entries for name in rosters[entry][own]]
        return [self.substitutes.get((row.day, name), name) for name in regulars]

    def rename(self, old, new):
        def renamed(name):
            return new if name == old else name

        self.rosters = {entry: list(map(renamed, own)) for entry, own in self.rosters.items()}
        self.earlier_rosters = {
            key: (day, list(map(renamed, names)))
            for key, (day, names) in self.earlier_rosters.items()
        }
        for own in self.sign_ups.values():
            if isinstance(own, tuple):
                own[1][:] = map(renamed, own[1])
        self.absences = {(day, renamed(name)) for day, name in self.absences}
        self.substitutes = {
            (day, renamed(absent)): renamed(name)
            for (day, absent), name in self.substitutes.items()
        }

    def remove(self, entry):
        """As though it had never been entered."""
        del self.rosters[entry]
        for own in self.fields.values():
            own.places.pop(entry, None)
        self.ticks = {key: here for key, here in self.ticks.items() if key[1] != entry}
        self.adjustments = {pk: each for pk, each in self.adjustments.items() if each[0] != entry}

    def forget_result(self, pk):
        self.games.pop(pk, None)
        self.forfeits.pop(pk, None)
        self.started.discard(pk)

    def outcome(self, pk, row):
        """The games that count, and the winning sides: none so far, or several after a draw."""
        if absent := self.forfeits.get(pk):
            return [], [side for side in range(len(row.sides)) if side not in absent]
        return self.decide(pk, row, self.games.get(pk, []))

    def decide(self, pk, row, games):
        in_bracket = row.stage > 1 or self.first_kind == "bracket"
        length = row.own_length if in_bracket else self.own_lengths.get(pk)
        wanted = (length or self.lengths[min(row.stage, 2)]) * self.boards
        for played in range(1, len(games) + 1):
            points = [sum(column) for column in zip(*games[:played], strict=True)]
            wins = [
                sum(won_by(game, side) for game in games[:played]) for side in range(len(points))
            ]
            scores = points if self.by_points else wins
            leaders = [side for side, score in enumerate(scores) if score == max(scores)]
            is_decided = played >= wanted or (not self.by_points and 2 * max(wins) > wanted)
            if is_decided and not (in_bracket and leaders[1:]):
                return games[:played], leaders
        return games, []

    def rounds_past(self, rows):
        """The rounds that had nothing left to play when their night ended."""
        if self.kind not in {"schedule", "swiss", "partners"}:
            return set()
        own = [row for row in rows.values() if row.round_day not in self.called_off]
        waiting = {row.round for row in own if not (row.finished or row.is_postponed)}
        return {row.round for row in own if self.is_over(row.round_day)} - waiting

    def begun_rounds(self, rows):
        return self.rounds_past(rows) | {
            row.round
            for pk, row in rows.items()
            if row.stage == 1 and (row.round_status == "closed" or pk in self.started)
        }

    def settled(self, rows):
        """A bracket's byes and walkovers follow from its results, so they are never settled."""
        begun = self.begun_rounds(rows) if self.first_kind != "bracket" else ()
        unopposed = (pk for pk, row in rows.items() if row.is_walkover or row.is_bye)
        counted = (pk for pk in unopposed if rows[pk].stage == 1 and rows[pk].round in begun)
        return {*self.started, *self.forfeits, *counted}
