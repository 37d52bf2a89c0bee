"""The rows of the slips grid: one for each game that a round's tables play."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from django.db.models import Exists, F, OuterRef, Prefetch, QuerySet

from leagues.core.scorelines import scoreline
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.seen import seen_text
from leagues.matches.services.lineups import rules_of
from leagues.matches.services.matches import games_wanted
from leagues.matches.slips import SlipColumn, SlipNames, slip_columns
from leagues.models import Match, MatchGame, MatchSide
from scoring.engine import Rules
from scoring.models import Game


@dataclass(frozen=True)
class SlipRow:
    match: Match
    board: int
    number: int
    columns: list[SlipColumn]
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
    # Read first: a result that arrives between the two reads then counts as unseen.
    listed = {match.id: match for match in list_matches(playable)}
    loaded = playable.select_related("table").prefetch_related(Prefetch("games", links))
    by_table = loaded.order_by(F("table__number").asc(nulls_last=True), "number")
    if not (found := [match for match in by_table if match.pk in listed]):
        return []
    names = SlipNames(found[0].stage.competition)
    return [row for match in found for row in _rows(match, listed[match.pk], names)]


def _rows(match: Match, listed: ListedMatch, names: SlipNames) -> Iterator[SlipRow]:
    games = {(link.board, link.number): link.game for link in match.games.all()}
    places = {place for place, game in games.items() if game.last or not match.finished}
    if not match.finished:
        places |= set(product(range(listed.tables_per_match), range(1, games_wanted(match) + 1)))
    for board, number in sorted(places):
        game = games.get((board, number))
        rules = Rules.model_validate(game.rules) if game else rules_of(match)
        seated = game.side_names if game and rules.partners == "called" else None
        columns = slip_columns(listed, seated or names.of(listed, board, rules))
        yield SlipRow(match, board, number, columns, game, seen_text(listed))
