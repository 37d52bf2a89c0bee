"""Where a scoring key leads: a table's card, the night's code at a table, or a match's link."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, Q, QuerySet

from leagues.core.tonight import tonights_date
from leagues.models import Competition, Match, Night, Round, Table

UNFINISHED = (Match.Status.READY, Match.Status.PLAYING)


@dataclass(frozen=True)
class Place:
    """A match and, counting from 0, which of its tables."""

    match: Match
    board: int = 0


@dataclass(frozen=True)
class TableKey:
    """A table, perhaps for one night only."""

    table: Table
    night: Night | None = None

    @property
    def key(self) -> str:
        return f"{self.night.code}/{self.table.number}" if self.night else self.table.key

    def matches(self) -> QuerySet[Match]:
        """Those that the key can let a phone in to now, at any table."""
        matches = playing_tonight(self.table.competition)
        return matches.filter(night=self.night) if self.night else matches

    def place(self) -> Place | None:
        """The match to play here now or, failing that, the last one that was tonight."""
        number, tonight = self.table.number, tonights_date(self.table.competition.club)
        matches = self.matches().filter(
            table__number__lte=number, table__number__gt=number - F("stage__tables_per_match")
        )
        here = list(matches.select_related("table", "stage", "night").order_by("stage", "number"))
        if not here:
            return None
        # An old round that was reopened must not catch tonight's players.
        day = max((match.night.date for match in here), key=lambda day: (day == tonight, day))
        here = [match for match in here if match.night.date == day]
        match = next((match for match in here if match.status in UNFINISHED), here[-1])
        assert match.table is not None
        return Place(match, number - match.table.number)


def playing_tonight(competition: Competition) -> QuerySet[Match]:
    """The matches that cards open: dated tonight or opened tonight, and in no closed round."""
    tonight = tonights_date(competition.club)
    matches = Match.objects.filter(
        Q(round=None) | Q(round__status=Round.Status.OPEN),
        Q(night__date=tonight) | Q(round__opened_on=tonight, night=F("round__night")),
        stage__competition=competition,
    )
    return matches.none() if competition.archived else matches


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
