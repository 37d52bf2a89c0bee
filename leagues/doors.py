"""Where a scoring key leads: a table's card, the night's code at a table, or a match's link."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import F, Q

from leagues.models import Competition, Match, MatchGame, Night, Round, Table

_UNFINISHED = (Match.Status.READY, Match.Status.PLAYING)


@dataclass(frozen=True)
class Place:
    """A match and, counting from 0, which of its tables."""

    match: Match
    board: int = 0


@dataclass(frozen=True)
class Door:
    """A table, perhaps for one night only."""

    table: Table
    night: Night | None = None

    @property
    def key(self) -> str:
        return f"{self.night.code}/{self.table.number}" if self.night else self.table.key

    def place(self) -> Place | None:
        """The match to play here now or, failing that, the last one that was."""
        number, competition = self.table.number, self.table.competition
        if competition.archived:
            return None
        matches = Match.objects.filter(
            Q(round__status=Round.Status.OPEN)
            | Q(round=None, night__date__gte=_yesterday(competition)),
            table__competition=competition,
            table__number__lte=number,
            table__number__gt=number - F("stage__tables_per_match"),
        )
        if self.night:
            matches = matches.filter(night=self.night)
        here = list(matches.select_related("table", "stage", "night").order_by("stage", "number"))
        if not here:
            return None
        # A round left open last week must not catch tonight's players.
        latest = max(match.night.date for match in here)
        here = [match for match in here if match.night.date == latest]
        match = next((match for match in here if match.status in _UNFINISHED), here[-1])
        assert match.table is not None
        return Place(match, number - match.table.number)


def door_for(key: str, competition: Competition) -> Door | None:
    """The table that a key stands for, unless it has been revoked."""
    code, by_code, number = key.partition("/")
    if not by_code:
        table = competition.tables.filter(key=key).first() if key else None
        return Door(table) if table else None
    table = competition.tables.filter(number=number).first()
    night = competition.nights.filter(code=code).first()
    return Door(table, night) if table and night else None


def open_by_card(match: Match) -> bool:
    """A card works while the round is open. Open play has no rounds, so it lasts a night."""
    competition = match.stage.competition
    if competition.archived:
        return False
    if match.round:
        return match.round.status == Round.Status.OPEN
    return match.night.date >= _yesterday(competition)


def open_by_link(match: Match) -> bool:
    """A link works before the round opens, and a postponed match outlives its round."""
    if match.stage.competition.archived:
        return False
    round_ = match.round
    return not round_ or round_.status != Round.Status.CLOSED or round_.night_id != match.night_id


def has_game_besides(place: Place, link: MatchGame) -> bool:
    """Whether there is a game to play at this place, other than this one."""
    match = place.match
    if match.status not in _UNFINISHED:
        return False
    if link.detached or (link.match_id, link.board) != (match.pk, place.board):
        return True
    if not link.game.finished:
        return False
    games = list(match.games.filter(detached=False).values_list("board", "game__finished"))
    here = [finished for board, finished in games if board == place.board]
    wanted = match.own_games or match.stage.games
    level = len(games) >= wanted * match.stage.tables_per_match and all(done for _, done in games)
    return not all(here) or len(here) < wanted or (level and place.board == 0)


def _yesterday(competition: Competition) -> date:
    """A night's play can run past midnight."""
    return competition.club.today() - timedelta(days=1)
