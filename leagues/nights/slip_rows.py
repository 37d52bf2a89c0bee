"""The rows of the slips grid: one for each game or, by games won, one for each match."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from django.db.models import F, Prefetch, QuerySet

from leagues.matches.length import length_of
from leagues.matches.no_score import why_score_needed
from leagues.matches.queries import ListedMatch, State, list_matches
from leagues.matches.seen import seen_text
from leagues.matches.slips import SlipColumn, SlipNames, own_rules_note, slip_columns
from leagues.models import Match, MatchGame
from leagues.ranking.wording import scoreline
from scoring.engine import Rules
from scoring.models import Game


@dataclass(frozen=True)
class SlipRow:
    """One game in the slips grid."""

    match: Match
    board: int
    number: int
    columns: list[SlipColumn]
    game: Game | None
    seen: str
    has_target: bool
    own_rules: str = ""

    @property
    def key(self) -> str:
        """A consolation's matches are numbered from 1 again."""
        prefix = "consolation-" if self.match.stage.handler.is_consolation else ""
        return f"{prefix}{self.match.number}-{self.board}-{self.number}"

    @property
    def table(self) -> int | None:
        return self.match.table.number + self.board if self.match.table else None

    @property
    def label(self) -> str:
        place = f"Table {self.table}" if self.table else str(self.match)
        return f"{place}, game {self.number}" if self.match.games_wanted > 1 else place

    @property
    def saved(self) -> Game | None:
        return self.game if self.game and self.game.finished else None

    @property
    def saved_score(self) -> str:
        if not self.saved:
            return ""
        return scoreline(self.saved.totals) if self.saved.scored else "–".join(self.marks)

    @property
    def marks(self) -> list[str]:
        """How a result with no score is typed."""
        winners = self.saved.winners if self.saved else []
        return ["W" if side in winners else "L" for side in range(len(self.columns))]


@dataclass(frozen=True)
class GamesWonRow(SlipRow):
    """A whole match. `won` is empty until it is over."""

    won: tuple[int, ...] = ()

    @property
    def label(self) -> str:
        return f"Table {self.table}" if self.table else str(self.match)

    @property
    def saved_score(self) -> str:
        return scoreline(self.won) if self.won else ""


def slip_rows(matches: QuerySet[Match], *, games_won: bool = False) -> list[SlipRow]:
    # Read first: a result that arrives between the two reads then counts as unseen.
    playable = (m for m in list_matches(matches) if all(s.state == State.PRESENT for s in m.sides))
    listed = {match.id: match for match in playable}
    links = Prefetch("games", MatchGame.objects.filter(detached=False).select_related("game"))
    loaded = matches.filter(pk__in=listed).select_related("table").prefetch_related(links)
    if not (found := list(loaded.order_by(F("table__number").asc(nulls_last=True), "number"))):
        return []
    if games_won:
        return [_games_won_row(match, listed[match.pk]) for match in found]
    names = SlipNames(found[0].stage.competition)
    return [row for match in found for row in _slip_rows_of(match, listed[match.pk], names)]


def takes_games_won(match: Match) -> bool:
    return length_of(match).games > 1 and not why_score_needed(match.stage, match)


def _games_won_row(match: Match, listed: ListedMatch) -> GamesWonRow:
    columns = slip_columns(listed, [side.label for side in listed.sides])
    won = tuple(side.games_won for side in listed.sides) if listed.finished else ()
    return GamesWonRow(match, 0, 0, columns, None, seen_text(listed), has_target=False, won=won)


def _slip_rows_of(match: Match, listed: ListedMatch, names: SlipNames) -> Iterator[SlipRow]:
    games = {(link.board, link.number): link.game for link in match.games.all()}
    places = {place for place, game in games.items() if game.last or not match.finished}
    if not match.finished:
        places |= set(product(range(listed.tables_per_match), range(1, match.games_wanted + 1)))
    for board, number in sorted(places):
        game = games.get((board, number))
        rules = Rules.model_validate(game.rules) if game else match.rule_set
        seated = game.side_names if game and rules.partners == "called" else None
        columns = slip_columns(listed, seated or names.of(listed, board, rules))
        has_target, note = rules.target is not None, own_rules_note(listed)
        yield SlipRow(match, board, number, columns, game, seen_text(listed), has_target, note)
