"""Where a scoring key leads, now and after a game: a table's card, the night's code or a link."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.core import signing
from django.db.models import Case, F, IntegerField, Q, QuerySet, When
from django.db.models.functions import Coalesce

from leagues.core.tonight import tonights_date
from leagues.matches.services.matches import UNDER_WAY, boards_to_start, games_of
from leagues.models import Competition, Entry, Match, MatchGame, Night, Round, Table
from leagues.models.stages import formats_with
from pitchleague.plumbing.compiled import CompiledQuery

_TOKEN_SALT = "table key"
_OPENED_NIGHT = CompiledQuery(
    Night.objects.filter(opened=True, finished=False, called_off=False), "competition", "date"
)


def _in_turn() -> tuple[str, Case, str]:
    """The order of play. A scheduled match keeps its number when it moves to another round."""
    scheduled = Q(stage__format__in=formats_with("has_schedule"), round__isnull=False)
    by_round = Case(When(scheduled, then="round__number"), default=0, output_field=IntegerField())
    return "stage", by_round, "number"


@dataclass(frozen=True)
class Place:
    """A match and, counting from 0, which of its tables."""

    match: Match
    board: int


@dataclass(frozen=True)
class TableKey:
    """A table, perhaps for one night only."""

    table: Table
    night: Night | None = None

    @property
    def key(self) -> str:
        return f"{self.night.code}/{self.table.number}" if self.night else self.table.key

    @property
    def token(self) -> str:
        """The key, for an address. It is signed, since a night's code is short enough to guess."""
        return signing.Signer(salt=_TOKEN_SALT).sign_object([self.table.competition_id, self.key])

    @staticmethod
    def from_token(token: str) -> "TableKey | None":
        try:
            competition_id, key = signing.Signer(salt=_TOKEN_SALT).unsign_object(token)
        except signing.BadSignature:
            return None
        competition = Competition.objects.filter(pk=competition_id).first()
        return find_table_key(key, competition) if competition else None

    def opened_night(self) -> Night | None:
        """Tonight, if an organiser has let this key start games of open play on it."""
        competition = self.table.competition
        night = _OPENED_NIGHT.first(competition.pk, tonights_date(competition.club))
        return night if self.night in (None, night) and not competition.archived else None

    def matches(self) -> QuerySet[Match]:
        """Those that the key can let a phone in to now, at any table."""
        matches = playing_tonight(self.table.competition)
        return matches.filter(night=night) if (night := self._only_night()) else matches

    def place(self) -> Place | None:
        """The match to play here now or, failing that, the last one that was tonight."""
        competition, number = self.table.competition, self.table.number
        tonight = tonights_date(competition.club)
        here = _playing_at.all(competition.pk, tonight, number)
        here = [match for match in here if self._only_night() in (None, match.night)]
        if competition.archived or not here:
            return None
        # Tonight's round comes before an old one that was reopened.
        day = max((match.night.date for match in here), key=lambda day: (day == tonight, day))
        here = [match for match in here if match.night.date == day]
        match = next((match for match in here if match.status in UNDER_WAY), here[-1])
        assert match.table is not None
        return Place(match, number - match.table.number)

    def _only_night(self) -> Night | None:
        """Tonight's code opens whatever a card does, such as an earlier round that plays on."""
        is_tonights = self.night and self.night.date == tonights_date(self.table.competition.club)
        return None if is_tonights else self.night


@dataclass(frozen=True)
class NextPlace(Place):
    # Whether it is for everybody in the last game and nobody else.
    same_people: bool


def playing_tonight(competition: Competition) -> QuerySet[Match]:
    """The matches that cards open: dated tonight or opened tonight, and in no closed round."""
    matches = _playing_on(competition.pk, tonights_date(competition.club))
    return matches.none() if competition.archived else matches


@CompiledQuery
def _playing_at(competition: int, tonight: date, number: int) -> QuerySet[Match]:
    matches = _playing_on(competition, tonight).filter(
        table__number__lte=number, table__number__gt=number - F("stage__tables_per_match")
    )
    return matches.select_related("table", "stage", "night").order_by(*_in_turn())


def _playing_on(competition: int, tonight: date) -> QuerySet[Match]:
    matches = Match.objects.filter(
        Q(round=None, night__finished=False) | Q(round__status=Round.Status.OPEN),
        Q(night__date=tonight) | Q(round__opened_on=tonight, night=F("round__night")),
        stage__competition=competition,
    )
    # All of a bracket's rounds are opened when it starts, even those dated for a later night.
    return matches.exclude(stage__format__in=formats_with("is_bracket"), night__date__gt=tonight)


def left_unfinished(competition: Competition) -> QuerySet[Round]:
    """Open rounds of earlier nights with a match still to play, which no card opens any more."""
    tonight = tonights_date(competition.club)
    matches = Match.objects.filter(
        stage__competition=competition, night=F("round__night"), night__date__lt=tonight
    ).exclude(status=Match.Status.FINISHED)
    rounds = Round.objects.filter(pk__in=matches.values("round"), status=Round.Status.OPEN)
    return rounds.exclude(opened_on=tonight)


def find_table_key(key: str, competition: Competition) -> TableKey | None:
    """The table that a key stands for, unless it has been revoked."""
    code, by_code, number = key.partition("/")
    if not by_code:
        table = competition.tables.filter(key=key).first() if key else None
        return TableKey(table) if table else None
    table = competition.tables.filter(number=number).first()
    night = competition.nights.filter(code=code).first()
    return TableKey(table, night) if table and night else None


def open_by_card(match: Match) -> bool:
    """Whether a phone that a card has already let in can still score.

    Open play has no round to close, so a phone with no signal gets one more day to deliver.
    """
    competition = match.stage.competition
    if competition.archived:
        return False
    if match.round:
        return match.round.status == Round.Status.OPEN
    return match.night.date >= tonights_date(competition.club) - timedelta(days=1)


def open_by_link(match: Match) -> bool:
    """A link works before the round opens, and a postponed match outlives its round."""
    if match.stage.competition.archived:
        return False
    round_ = match.round
    return not round_ or round_.status != Round.Status.CLOSED or round_.night_id != match.night_id


def next_places(link: MatchGame, reachable: QuerySet[Match]) -> list[NextPlace]:
    """The next game of the same match or, once that is over, each player's next match.

    Players move between tables, so this follows them. `reachable` is the matches that the
    phone's key can open.
    """
    match = link.match
    is_under_way = match and not link.detached and match.status in UNDER_WAY
    if match and is_under_way and reachable.filter(pk=match.pk).exists():
        more = _has_another_game(match, link)
        return [NextPlace(match, link.board, same_people=True)] if more else []

    people = _entries_in(link)
    theirs = Q(sides__entries__in=people, table__isnull=False)
    if match and link.detached:
        theirs |= Q(pk=match.pk)
    matches = (
        reachable.filter(theirs, status__in=UNDER_WAY)
        .distinct()
        .select_related("stage", "round", "table")
        .prefetch_related("sides__entries")
        .order_by(*_in_turn())
    )
    everybody = set(people) if matches else set()
    places, placed = [], set[Entry]()
    for found in matches:
        playing = {entry for side in found.sides.all() for entry in side.entries.all()}
        # Teams known only by name have no seats, so a set-aside game cannot say who they were.
        if not everybody or (playing & everybody) - placed:
            placed |= playing
            boards = range(found.stage.tables_per_match)
            same = playing == everybody and len(boards) == 1
            places += [NextPlace(found, board, same) for board in boards]
    return places


def _entries_in(link: MatchGame) -> QuerySet[Entry]:
    entries = link.competition.entries
    if link.match_id and not link.detached:
        return entries.filter(sides__match=link.match_id)
    regulars = link.seats.values(who=Coalesce("substitute_for", "player"))
    return entries.filter(roster__player__in=regulars)


def _has_another_game(match: Match, link: MatchGame) -> bool:
    if not link.game.finished:
        return False
    links = games_of(match)
    playing = [each.board for each in links if not each.game.finished]
    return link.board in playing or link.board in dict(boards_to_start(match, links))
