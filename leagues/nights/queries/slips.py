"""The rows of the slips grid: one for each game that a round's tables play."""

from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Prefetch, QuerySet

from leagues.core.scorelines import scoreline
from leagues.matches.queries import list_matches
from leagues.matches.seen import seen_text
from leagues.matches.services.lineups import PAIR, rules_of
from leagues.matches.services.matches import games_wanted
from leagues.models import Match, MatchGame, MatchSide
from scoring.models import Game


@dataclass(frozen=True)
class Column:
    """One total on a slip. `numbers` are those of the entries that it counts for."""

    name: str
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class SlipRow:
    match: Match
    board: int
    number: int
    columns: list[Column]
    game: Game | None
    seen: str

    @property
    def key(self) -> str:
        return f"{self.match.number}-{self.board}-{self.number}"

    @property
    def table(self) -> int | None:
        return self.match.table.number + self.board if self.match.table else None

    @property
    def label(self) -> str:
        place = f"Table {self.table}" if self.table else str(self.match)
        return f"{place}, game {self.number}" if games_wanted(self.match) > 1 else place

    @property
    def saved(self) -> Game | None:
        return self.game if self.game and self.game.finished else None

    @property
    def saved_score(self) -> str:
        return scoreline(self.saved.totals) if self.saved else ""


def slip_rows(matches: QuerySet[Match]) -> list[SlipRow]:
    absent = MatchSide.objects.exclude(state=MatchSide.State.PRESENT)
    links = MatchGame.objects.filter(detached=False).select_related("game")
    playable = matches.exclude(Exists(absent.filter(match=OuterRef("pk"))))
    loaded = playable.select_related("table").prefetch_related(
        "sides__entries__roster__player", Prefetch("games", links)
    )
    by_table = loaded.order_by(F("table__number").asc(nulls_last=True), "number")
    # Read first: a result that arrives between the two reads then counts as unseen.
    seen = {listed.id: seen_text(listed) for listed in list_matches(playable)}
    return [row for match in by_table if match.pk in seen for row in _rows(match, seen[match.pk])]


def _rows(match: Match, seen: str) -> list[SlipRow]:
    games = {(link.board, link.number): link.game for link in match.games.all()}
    places = {place for place, game in games.items() if game.last or not match.finished}
    if not match.finished:
        boards, numbers = range(match.stage.tables_per_match), range(1, games_wanted(match) + 1)
        places |= {(board, number) for board in boards for number in numbers}
    return [
        SlipRow(match, board, number, _columns(match, board, game), game, seen)
        for board, number in sorted(places)
        for game in [games.get((board, number))]
    ]


def _columns(match: Match, board: int, game: Game | None) -> list[Column]:
    sides = list(match.sides.all())
    if (game.rules["partners"] if game else rules_of(match).partners) != "called":
        names = [side.name for side in sides]
    elif game:
        names = game.side_names
    else:
        seats = zip(*(_players(match, side, board) for side in sides), strict=False)
        names = [name for across in seats for name in across]
    return [
        Column(name, tuple(entry.number for entry in sides[at % len(sides)].entries.all()))
        for at, name in enumerate(names)
    ]


def _players(match: Match, side: MatchSide, board: int) -> list[str]:
    """Under called partners each has a total. A team may be known by its name alone."""
    names = [player.name for entry in side.entries.all() for player in entry.players]
    if match.stage.competition.entry_kind == "player":
        return names
    names = names[board * PAIR : (board + 1) * PAIR]
    return names + [f"{side.name} {seat + 1}" for seat in range(len(names), PAIR)]
