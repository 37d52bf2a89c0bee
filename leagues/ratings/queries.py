"""Reads a club's stored ratings, and the finished games behind its ratings and statistics.

A club can have 100,000 games, so no model is built for them, and dates and JSON are read as text
and parsed once for each distinct value.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar, cast

from django.core.cache import cache
from django.db.models import (
    Case,
    Exists,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Cast, NullIf

from leagues.core.names import sort_key
from leagues.core.writes import results_version
from leagues.models import (
    Club,
    Competition,
    MatchGame,
    NightRatings,
    Partnership,
    Player,
    RatingsSnapshot,
    Seat,
)
from leagues.ranking.ratings import skills
from leagues.ranking.ratings.games import RatedGame, Scale, Side, scale_of
from leagues.ranking.ratings.skills import Forecast, Move, NightSkills, PairSkills, Rating
from leagues.ratings.statistics import careers
from leagues.ratings.statistics.careers import Career, Ending, Outing
from leagues.ratings.statistics.charts import Point, evenly_spaced
from leagues.ratings.statistics.games import Overview, PlayedGame, Result, overview, results_of
from leagues.ratings.statistics.hands import TOTALS_ONLY, Summary, of_side, summarise
from pitchleague.plumbing.compiled import CompiledQuery
from scoring.engine import Reason, Rules, resolve_rules
from scoring.engine.seating import MOST_PLAYERS
from scoring.sheets import sheet_of

Figures = TypeVar("Figures")

_CHUNK = 2000
_SHEETS_A_QUERY = 500
_DATE, _RULES = Cast("date", TextField()), Cast("game__rules", TextField())
_ENDING = ("game__reason", Cast("game__totals", TextField()), Cast("game__winners", TextField()))
_ORDER = (_DATE, "match_id", "number", "pk")
"""Sorted in Python, because a database would sort the summaries along with the keys."""
_SUMMARY = (
    "game__summary__comeback",
    Case(
        When(game__totals_only=True, then=Value(TOTALS_ONLY.hands)),
        When(game__summary__version=F("game__version"), then="game__summary__hands"),
    ),
)
_SNAPSHOT = CompiledQuery(RatingsSnapshot.objects.all(), "club")
_NAMES = CompiledQuery(Player.objects.order_by().values_list("pk", "name"), "club")
_NIGHTS = CompiledQuery(NightRatings.objects.values_list(_DATE, "players"), "club")
_day = lru_cache(maxsize=4096)(date.fromisoformat)


class LadderRow(NamedTuple):
    """A player or a pair on a ladder. Equal ratings share a rank."""

    rank: int
    players: tuple[Player, ...]
    rating: Rating
    change: int | None = None
    """On the club's latest night, if they played then."""
    sole_partner: Player | None = None

    @property
    def name(self) -> str:
        return " & ".join(player.name for player in self.players)


class ClubRatings:
    """As last computed. Reading never waits for a recompute."""

    def __init__(self, club: Club) -> None:
        self.club = club
        self.snapshot = _SNAPSHOT.first(club.pk) or RatingsSnapshot()

    @cached_property
    def lagging(self) -> bool:
        if self.snapshot.version >= results_version(self.club.pk):
            return False
        return self.snapshot.date is not None or counted_games(self.club).exists()

    @cached_property
    def latest(self) -> NightSkills:
        return skills.unpack_night(self.snapshot.date or date.min, bytes(self.snapshot.players))

    @cached_property
    def pairs(self) -> PairSkills:
        return skills.unpack_pairs(bytes(self.snapshot.pairs))

    @cached_property
    def forecast(self) -> Forecast:
        covariance = skills.unpack_covariance(bytes(self.snapshot.covariance))
        return Forecast(self.latest, covariance, self.club.rating_prior)

    def player_ladder(self) -> list[LadderRow]:
        """Everyone with a rating who has not retired, the best first."""
        changes = {pk: move.change for pk, move in self.moves(self.latest.date).items()}
        partners = {pk: self._players.get(other) for pk, other in self.sole_partners.items()}
        return _ranked(
            LadderRow(0, (player,), rating, changes.get(pk), partners.get(pk))
            for pk, player in self._players.items()
            if not player.retired and (rating := self.latest.rating(pk))
        )

    def pair_ladder(self) -> list[LadderRow]:
        active = {pk: player for pk, player in self._players.items() if not player.retired}
        return _ranked(
            LadderRow(0, (active[first], active[second]), rating)
            for (first, second), rating in self.pairs.ratings().items()
            if first in active and second in active
        )

    def even_pairs(self, present: Sequence[Player]) -> tuple[list[tuple[str, int]], Player | None]:
        """Each pair's name and rating, the strongest first, and who is left without a partner."""
        players = {player.pk: player for player in present}
        strength = self.forecast.strength
        pairs, spare = skills.even_pairs({pk: strength([pk]) for pk in players})
        rated = [(f"{players[a]} & {players[b]}", skills.shown(strength([a, b]))) for a, b in pairs]
        return rated, None if spare is None else players[spare]

    def history(self, player: Player, most: int | None = None) -> list[Point]:
        """The player's rating after each of the club's nights from their first, or after `most`."""
        nights = _NIGHTS.tuples(self.club.pk)
        # Whoever is rated on one night is rated on every later one.
        first = bisect_left(nights, True, key=lambda n: bool(skills.unpack_rating(n[1], player.pk)))
        return [
            Point(_day(day), rating)
            for day, packed in evenly_spaced(nights[first:], most or len(nights))
            if (rating := skills.unpack_rating(packed, player.pk))
        ]

    def moves(self, day: date) -> dict[int, Move]:
        """How the rating moved for each person who played on that date."""
        rows = self.club.night_ratings.filter(date__lte=day).order_by("-date")[:2]
        nights = [skills.unpack_night(row.date, bytes(row.players)) for row in rows]
        return nights[0].moves_since(*nights[1:]) if nights and nights[0].date == day else {}

    @cached_property
    def _players(self) -> dict[int, Player]:
        return self.club.players.only("club_id", "name", "retired").in_bulk()

    @cached_property
    def sole_partners(self) -> dict[int, int]:
        """The partners of whom neither has played without the other, so their ratings are equal."""
        games = dict(zip(self.latest.players, self.latest.games, strict=True))
        pairs = zip(self.pairs.firsts, self.pairs.seconds, self.pairs.games, strict=True)
        sole = {a: b for a, b, together in pairs if games[a] == games[b] == together}
        return sole | {b: a for a, b in sole.items()}


def career_of_player(player: Player) -> Career:
    def count() -> Career:
        return careers.player_career(_outings(_OUTING_ROWS.tuples(player.pk)))

    return _cached(player.club, f"player:{player.pk}", count)


def career_of_pair(pair: Partnership) -> Career:
    one, other = pair.first_id, pair.second_id

    def count() -> Career:
        return careers.pair_career(_outings(_outing_rows(one, other)), other)

    return _cached(pair.club, f"pair:{one}:{other}", count)


def overview_of(scope: Club | Competition) -> Overview:
    if isinstance(scope, Club):
        return _cached(scope, "club", lambda: overview(played_games(counted_games(scope))))
    games = scope.games.filter(counted=True)
    return _cached(scope.club, f"competition:{scope.pk}", lambda: overview(played_games(games)))


def player_names(club: Club) -> dict[int, str]:
    return dict(_NAMES.tuples(club.pk))


def counted_games(club: Club) -> QuerySet[MatchGame]:
    """Forfeits, byes and night totals have no games, and a reset game is no longer counted."""
    return _counted_once().filter(match__stage__competition__club=club)


def rated_games(club: Club) -> Iterator[RatedGame]:
    """Leaves out a game against a team known only by its name, and one with no margin to rate."""
    links = counted_games(club).exclude(game__reason=Reason.NO_SCORE).order_by()
    seated = _seated(links)
    # The rules are most of a game's row and seldom differ, so only the unusual are fetched.
    usual = "".join(links.values_list(_RULES, flat=True)[:1])
    unusual = NullIf(_RULES, Value(usual, TextField()))
    rows = links.values_list("pk", _DATE, *_ENDING, unusual)
    for key, day, reason, totals, winners, rules in rows.iterator(_CHUNK):
        scores, scale, outright = _rated_ending(rules or usual, reason, totals, winners)
        sides = seated.get(key, ())
        if len(sides) == len(scores) and all(sides):
            yield RatedGame(_day(day), sides, scores, scale, outright)


def played_games(links: QuerySet[MatchGame]) -> list[PlayedGame]:
    """In the order of play. A sheet that the worker has yet to summarise is read on the spot."""
    seated = _seated(links)
    rows = sorted(links.order_by().values_list(*_ORDER, *_ENDING, *_SUMMARY))
    fresh, games = _unsummarised(rows), []
    for day, _, _, key, reason, totals, winners, comeback, hands in rows:
        scores, results = _played_ending(reason, totals, winners)
        sides = seated.get(key, ())
        sides += ((),) * (len(scores) - len(sides))
        summary = Summary(hands, comeback) if hands else fresh.get(key, TOTALS_ONLY)
        scored = reason != Reason.NO_SCORE
        games.append(PlayedGame(key, _day(day), sides, scores, results, summary, scored))
    return games


def summaries_of(link_ids: Sequence[int]) -> Iterator[tuple[MatchGame, Summary]]:
    links = MatchGame.objects.select_related("game").prefetch_related("game__hands")
    for start in range(0, len(link_ids), _SHEETS_A_QUERY):
        for link in links.filter(pk__in=link_ids[start : start + _SHEETS_A_QUERY]):
            yield link, summarise(sheet_of(link.game).board)


def _ranked(rows: Iterable[LadderRow]) -> list[LadderRow]:
    ladder: list[LadderRow] = []
    for row in sorted(rows, key=lambda row: (-row.rating.value, sort_key(row.name))):
        level = bool(ladder) and ladder[-1].rating.value == row.rating.value
        ladder.append(row._replace(rank=ladder[-1].rank if level else len(ladder) + 1))
    return ladder


def _unsummarised(rows: Iterable[Sequence[Any]]) -> dict[int, Summary]:
    """The summaries that these rows lack. A row starts with `_ORDER` and ends with `_SUMMARY`."""
    stale = [key for key, hands in map(itemgetter(3, -1), rows) if hands is None]
    return {link.pk: summary for link, summary in summaries_of(stale)} if stale else {}


def _outings(games: Iterable[tuple[Any, ...]]) -> list[Outing]:
    """In the order of play, from the rows of `_outing_rows`."""
    rows = sorted(games)
    fresh, outings = _unsummarised(rows), []
    for day, _, _, key, side, position, others, reason, totals, winners, behind, hands in rows:
        if not hands:
            hands, behind = fresh.get(key, TOTALS_ONLY)
        ending = _side_ending(side, reason, totals, winners)
        own = of_side(hands, side, len(ending.totals))
        outings.append(Outing(_day(day), ending, position, others or "", own, behind))
    return outings


class _Joined(Subquery):
    """A subquery's one column, `item`, as text with spaces between. It may be null if empty."""

    template = "(SELECT GROUP_CONCAT(item, ' ') FROM (%(subquery)s))"

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        template = "ARRAY_TO_STRING(ARRAY(%(subquery)s), ' ')"
        return self.as_sql(compiler, connection, template)  # type: ignore[call-arg]


def _outing_rows(player: int, *also: int) -> QuerySet[MatchGame, Any]:
    """The player's games at which those in `also` sat too."""
    links = _counted_once().order_by()
    for each in (*also, player):  # The seat that is selected is the last one joined.
        links = links.filter(seats__player=each)
    seats = Seat.objects.filter(link=OuterRef("pk")).exclude(player=player)
    numbers = seats.order_by("side", "position").values(item=F("player") * MOST_PLAYERS + F("side"))
    others = _Joined(numbers, output_field=TextField())
    return links.values_list(*_ORDER, "seats__side", "seats__position", others, *_ENDING, *_SUMMARY)


_OUTING_ROWS = CompiledQuery(_outing_rows)


def _counted_once() -> QuerySet[MatchGame]:
    """A game imported from another of the club's competitions counts only if that one does not."""
    counted = MatchGame.objects.filter(counted=True)
    return counted.filter(Q(copy_of=None) | ~Exists(counted.filter(game=OuterRef("copy_of"))))


def _cached(club: Club, name: str, count: Callable[[], Figures]) -> Figures:
    """Statistics, kept until the club's next result, so that they never lag."""
    version = results_version(club.pk)
    key = f"statistics:{club.pk}:{version}:{name}"
    return cast(Figures, cache.get_or_set(key, count, None))


def _seated(links: QuerySet[MatchGame]) -> dict[int, tuple[Side, ...]]:
    """The players of each game, side by side, as far as the last side that has any."""
    seats = Seat.objects.filter(link__in=links.values("pk")).order_by("link_id", "side", "position")
    rows = seats.values_list("link_id", "side", "player_id")
    seated = {}
    for key, places in groupby(rows.iterator(_CHUNK), itemgetter(0)):
        sides: list[Side] = [()] * MOST_PLAYERS
        for _, side, player in places:
            sides[side] += (player,)
        seated[key] = tuple(sides[: side + 1])
    return seated


@lru_cache(maxsize=4096)
def _played_ending(
    reason: str, totals: str, winners: str
) -> tuple[tuple[int, ...], tuple[Result, ...]]:
    scores = _numbers(totals)
    return scores, results_of(len(scores), _numbers(winners), reason)


@lru_cache(maxsize=4096)
def _side_ending(side: int, reason: str, totals: str, winners: str) -> Ending:
    return Ending.of(side, *_played_ending(reason, totals, winners))


@lru_cache(maxsize=4096)
def _rated_ending(
    rules: str, reason: str, totals: str, winners: str
) -> tuple[tuple[int, ...], Scale, tuple[int, ...]]:
    """A game's scores, its scale, and the sides that won it outright."""
    rule_set, scores = _rule_set(rules), _numbers(totals)
    outright = _numbers(winners) if _ended_by_moon(rule_set, reason, scores) else ()
    if reason == Reason.BUST and rule_set.lose_on_sets:
        # The sets are in the score already, but a side that they put out never beat the winner.
        winning = scores[_numbers(winners)[0]]
        scores = tuple(min(score, winning) for score in scores)
    return scores, scale_of(rule_set), outright


def _ended_by_moon(rules: Rules, reason: str, totals: tuple[int, ...]) -> bool:
    """A made moon that wins, or a failed one that hands the game to the only other side."""
    moon_loses = rules.moon is not None and rules.moon.failed == "lose"
    if reason == Reason.BUST and moon_loses and len(totals) == 2:
        return rules.lose_at is None or min(totals) > rules.lose_at
    return reason == Reason.MOON


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(json.loads(text))


@lru_cache(maxsize=64)
def _rule_set(text: str) -> Rules:
    return resolve_rules(json.loads(text))
