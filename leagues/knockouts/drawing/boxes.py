"""A bracket as boxes: what every page, picture and file says about each match."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from leagues.formats import elimination
from leagues.formats.advancing import UNDECIDED, BracketMeeting, Progress, State, advance
from leagues.formats.consolation import Feed, feeds_of
from leagues.formats.elimination import Loser, Plan, Section, Seed, Source, Spot, Winner
from scoring.engine.wording import figure

# A bracket of more matches than this has no picture on its page, and lists only some of them.
MOST_ON_A_PAGE = 300
LATE_ROUND_MATCHES = 8


@dataclass(frozen=True, slots=True)
class BoxGame:
    totals: tuple[int, ...]
    """Empty if only the winner was recorded."""
    winner: int | None = None
    """The side that won, which need not have the higher total. None while it is being played."""


@dataclass(frozen=True, slots=True)
class Play:
    """A match's table, games and scores, which `Progress` does not hold."""

    best_of: int = 1
    table: int | None = None
    games: tuple[BoxGame, ...] = ()
    points: tuple[int, ...] = ()
    """Each side's total over the games, where that decides the match."""
    absent: tuple[int, ...] = ()
    """The sides that forfeited."""
    played_by: tuple[int, ...] = ()
    """Who sat down, which differs from the bracket once one of them has been replaced."""
    names: tuple[tuple[int, str], ...] = ()
    """Each entrant, with the name that it had in this match."""
    pending: str = ""
    """Why a finished match has not moved its winner on."""
    queued: bool = False
    all_played: bool = False
    """It goes on after one side can no longer be caught."""

    @property
    def length(self) -> str:
        if self.best_of == 1:
            return ""
        stops_early = self.best_of % 2 and not self.all_played
        return f"Best of {self.best_of}" if stops_early else f"{self.best_of} games"

    def score(self, side: int) -> int | None:
        """Points in a single game, and games won in a longer match."""
        if not self.games:
            return None
        if self.best_of == 1:
            totals = self.games[-1].totals
            return totals[side] if totals else None
        if self.points:
            return self.points[side]
        return sum(game.winner == side for game in self.games)


@dataclass(frozen=True, slots=True)
class BoxRow:
    entrant: int | None = None
    name: str = ""
    seed: int | None = None
    placeholder: str = ""
    """What to show while there is no name: "Loser of match 12", or "Bye"."""
    score: str = ""
    won: bool = False
    out: bool = False
    had_bye: bool = False


@dataclass(frozen=True, slots=True)
class MatchBox:
    spot: Spot
    number: int
    round_title: str
    state: State
    play: Play
    rows: tuple[BoxRow, ...]
    origins: tuple[Source, ...]
    winner_to: int | None
    loser_to: int | None

    @property
    def over(self) -> bool:
        return self.state in {State.DECIDED, State.WALKOVER}

    @property
    def live(self) -> bool:
        return self.state is State.READY and bool(self.play.table or self.play.games)

    @property
    def status(self) -> str:
        if self.state is State.WALKOVER:
            return "Walkover"
        if self.play.absent:
            return "Forfeit"
        if self.state is State.READY:
            at_table = f"Table {self.play.table}" if self.play.table else ""
            if doing := self.play.pending or at_table or ("Playing" if self.play.games else ""):
                return doing
        if self.play.queued:
            return "Waiting for a table"
        if self.state is State.WAITING and self.spot == elimination.SECOND_FINAL:
            return "If needed"
        return self.play.length


@dataclass(frozen=True, slots=True)
class BracketRound:
    title: str
    boxes: tuple[MatchBox, ...]
    byes: tuple[BoxRow, ...]


@dataclass(frozen=True, slots=True)
class Placing:
    place: int
    entrant: int
    name: str


@dataclass(frozen=True)
class Bracket:
    title: str
    progress: Progress
    names: Mapping[int, str]
    plays: Mapping[int, Play]
    """By match number."""
    awaited: Mapping[int, str] = field(default_factory=dict)
    """In a consolation that the main bracket feeds: who each seed will be, by its number."""
    consolation: "Bracket | None" = None

    @property
    def parts(self) -> list["Bracket"]:
        return [self, self.consolation] if self.consolation else [self]

    @property
    def is_consolation(self) -> bool:
        return self.plan.shape.consolation

    @property
    def winner_is(self) -> str:
        return "Winner" if self.is_consolation else "Champion"

    @property
    def plan(self) -> Plan:
        return self.progress.plan

    @property
    def kind(self) -> str:
        return "Double elimination" if self.plan.shape.double else "Single elimination"

    @property
    def champion(self) -> str:
        champion = self.progress.champion
        return "" if champion is None else self.names[champion]

    @property
    def placings(self) -> list[Placing]:
        places = self.progress.places()
        return [Placing(place, entrant, self.names[entrant]) for entrant, place in places.items()]

    @cached_property
    def boxes(self) -> dict[Spot, MatchBox]:
        """The matches that are really played, in order of play."""
        return {box.spot: box for box in _boxes(self)}

    @cached_property
    def rounds(self) -> list[BracketRound]:
        grouped = [tuple(run) for _, run in groupby(self.boxes.values(), lambda box: box.spot[:2])]
        byes = [row for box in self.boxes.values() for row in box.rows if row.had_bye]
        by_seed = tuple(sorted(byes, key=lambda row: row.seed or 0))
        return [
            BracketRound(boxes[0].round_title, boxes, () if at else by_seed)
            for at, boxes in enumerate(grouped)
        ]

    @property
    def is_large(self) -> bool:
        return len(self.boxes) > MOST_ON_A_PAGE

    @property
    def rounds_on_a_page(self) -> list[BracketRound]:
        """In a large bracket, only each side's next match, and the results of the late rounds."""
        if not self.is_large:
            return self.rounds
        listed = []
        for each in self.rounds:
            named = (box for box in each.boxes if any(row.name for row in box.rows))
            late = len(each.boxes) <= LATE_ROUND_MATCHES and not each.byes
            if boxes := tuple(box for box in named if late or not box.over):
                listed.append(BracketRound(each.title, boxes, ()))
        return listed

    def blank(self) -> "Bracket":
        """The same bracket with no names and no results, to be filled in by pen."""
        fresh = advance(self.plan, [UNDECIDED] * len(self.awaited) or self.progress.seeds, {})
        consolation = self.consolation and self.consolation.blank()
        if consolation and consolation.awaited:
            consolation = replace(consolation, awaited=awaited_from(fresh))
        lengths = {
            number: Play(play.best_of, all_played=play.all_played)
            for number, play in self.plays.items()
        }
        return replace(
            self,
            progress=fresh,
            names=dict.fromkeys(self.names, ""),
            plays=lengths,
            consolation=consolation,
        )


def awaited_from(main: Progress) -> dict[int, str]:
    """For a consolation of first-match losers: who each seed will be, by its number."""

    def awaited(feed: Feed) -> str:
        winner = main.meetings[feed.match.spot].winner
        left = [seed for seed in feed.seeds if winner.entrant in {None, main.seeded[seed - 1]}]
        if len(left) == 1:
            return f"Seed {left[0]}, if first match lost"
        return f"Loser of main match {feed.match.number}"

    return dict(enumerate(map(awaited, feeds_of(main.plan)), start=1))


def round_titles(plan: Plan) -> dict[tuple[Section, int], str]:
    """A title for each round that has a match to play, in order of play."""
    shape = plan.shape
    played = list(dict.fromkeys(match.spot[:2] for match in plan.numbered.values()))

    def title(section: Section, round_: int) -> str:
        if section is Section.THIRD_PLACE:
            return "Third place"
        if section is Section.FINALS:
            return "Final" if round_ == elimination.FINAL.round else "Second final"
        nth = sum(1 for other in played if other[0] is section and other[1] <= round_)
        if not shape.double:
            named = {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}
            return named.get(shape.depth - round_, f"Round {nth}")
        last = shape.depth if section is Section.WINNERS else elimination.drops_to(shape.depth)
        return f"{section.title()}’ " + ("final" if round_ == last else f"round {nth}")

    if shape.consolation:
        return {key: f"Consolation {title(*key).lower()}" for key in played}
    return {key: title(*key) for key in played}


def _boxes(bracket: Bracket) -> Iterator[MatchBox]:
    meetings = bracket.progress.numbered
    titles = round_titles(bracket.plan)
    seeds = {entrant: seed for seed, entrant in enumerate(bracket.progress.seeded, start=1)}
    if bracket.awaited:
        seeds = {}  # They are lines to be filled, and rank nobody.
    leads_to = {
        origin: number
        for number, meeting in meetings.items()
        for origin in meeting.planned.origins
        if meeting.planned.spot != elimination.SECOND_FINAL
    }
    for number, meeting in meetings.items():
        spot, play = meeting.planned.spot, bracket.plays.get(number, Play())
        yield MatchBox(
            spot=spot,
            number=number,
            round_title=titles[spot[:2]],
            state=meeting.state,
            play=play,
            rows=tuple(_row(bracket, meeting, side, play, seeds) for side in (0, 1)),
            origins=meeting.planned.origins,
            winner_to=leads_to.get(Winner(spot)),
            loser_to=leads_to.get(Loser(spot)),
        )


def _row(
    bracket: Bracket, meeting: BracketMeeting, side: int, play: Play, seeds: dict[int, int]
) -> BoxRow:
    slot, origin = meeting.slots[side], meeting.planned.origins[side]
    if slot.entrant is None:
        return BoxRow(placeholder="Bye" if slot.bye else _describe(origin, bracket))
    points = play.score(side)
    score = "" if points is None else figure(points)
    won = slot.present and meeting.winner == slot
    played = play.played_by[side] if play.played_by else slot.entrant
    return BoxRow(
        entrant=slot.entrant,
        name=dict(play.names).get(played) or bracket.names[played],
        seed=seeds.get(slot.entrant),
        score="–" if slot.bye or side in play.absent else score,
        won=won,
        out=slot.bye or (meeting.state is State.DECIDED and not won),
        had_bye=isinstance(origin, Seed) and origin != meeting.planned.sources[side],
    )


def _describe(origin: Source, bracket: Bracket) -> str:
    if isinstance(origin, Seed):
        return bracket.awaited[origin.number]
    who = "Winner" if isinstance(origin, Winner) else "Loser"
    return f"{who} of match {bracket.plan.matches[origin.of].number}"
