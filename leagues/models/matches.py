"""A match: its sides, its games and who sat where."""

from collections.abc import Iterable

from django.db import models

from leagues.models.clubs import PLACE_LENGTH
from leagues.models.competitions import Competition, Entry, FormerRoster
from leagues.models.nights import Night, Round, Table
from leagues.models.players import Player
from leagues.models.stages import Stage
from scoring.engine import Rules
from scoring.keys import new_key
from scoring.models import Game


def _indexes_where_set(table: str, *fields: str) -> list[models.Index]:
    """For references that are often null. Django's own index would store the nulls too."""
    return [
        models.Index(fields=[f], condition=models.Q((f"{f}__isnull", False)), name=f"{table}_{f}")
        for f in fields
    ]


# Here, a foreign key with `db_index=False` is in such an index, or is first in a unique constraint.
class Match(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", "Waiting for earlier matches"
        READY = "ready", "Not started"
        PLAYING = "playing", "Playing"
        FINISHED = "finished", "Finished"

    class Confirmation(models.TextChoices):
        NONE = "", "Not confirmed"
        CONFIRMED = "confirmed", "Confirmed"
        DISPUTED = "disputed", "Disputed"

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="matches", db_index=False)
    round = models.ForeignKey(
        Round, models.CASCADE, null=True, blank=True, related_name="matches", db_index=False
    )
    # Its round's night, unless the match was postponed or has no round.
    night = models.ForeignKey(Night, models.RESTRICT, related_name="matches")
    number = models.PositiveIntegerField()
    table = models.ForeignKey(
        Table, models.SET_NULL, null=True, blank=True, related_name="matches", db_index=False
    )
    # When the table queue gave it a table. It keeps this once it has finished.
    called_at = models.DateTimeField(null=True, blank=True)
    # An organiser chose that table, so pins leave it alone while the match stays in its round.
    table_by_hand = models.BooleanField(default=False)
    # Set where a match, such as a final, differs from its stage.
    own_games = models.PositiveSmallIntegerField(null=True, blank=True)
    own_decided_by = models.CharField(max_length=10, blank=True)
    own_rules = models.JSONField(null=True, blank=True)
    # Set where it differs from its night, as when a team hosts it. They move with the match.
    own_starts_at = models.TimeField(null=True, blank=True)
    own_place = models.CharField(max_length=PLACE_LENGTH, blank=True)
    # Derived from the sides and games, by `settle` in `matches/services/matches.py`.
    status = models.CharField(max_length=10, choices=Status, default=Status.READY)
    confirmation = models.CharField(max_length=10, choices=Confirmation, blank=True)
    # The secret in the link for a match played elsewhere.
    key = models.CharField(max_length=32, default=new_key)

    class Meta:
        ordering = ["number", "id"]
        verbose_name_plural = "matches"
        indexes = _indexes_where_set("match", "round", "table")
        constraints = [
            models.UniqueConstraint(fields=["stage", "number"], name="match_number"),
            # With `unique=True`, PostgreSQL would also get an index for LIKE.
            models.UniqueConstraint(fields=["key"], name="match_key"),
        ]

    def __str__(self) -> str:
        return f"Match {self.number}"

    @property
    def finished(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def is_playable(self) -> bool:
        return all(side.state == MatchSide.State.PRESENT for side in self.sides.all())

    @property
    def rule_set(self) -> Rules:
        return Rules.model_validate(self.own_rules or self.stage.rules)

    @property
    def games_wanted(self) -> int:
        """On each of its tables."""
        return self.own_games or self.stage.games


class MatchSide(models.Model):
    """A bye, or a round sat out, is a match whose second side is an empty `BYE`."""

    class State(models.TextChoices):
        UNDECIDED = "undecided"
        BYE = "bye"
        PRESENT = "present"
        FORFEIT = "forfeit"
        WITHDRAWN = "withdrawn"

    class Takes(models.TextChoices):
        WINNER = "winner"
        LOSER = "loser"

    match = models.ForeignKey(Match, models.CASCADE, related_name="sides", db_index=False)
    position = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.PRESENT)
    entries = models.ManyToManyField(Entry, blank=True, related_name="sides")
    # Set when its entry's name or players changed after the match was settled, or played on paper.
    former_roster = models.ForeignKey(
        FormerRoster, models.SET_NULL, null=True, blank=True, related_name="sides", db_index=False
    )
    # Whether games still to be typed were played by that roster too, and not by today's.
    seats_former_roster = models.BooleanField(default=False)
    source = models.ForeignKey(
        Match, models.CASCADE, null=True, blank=True, related_name="feeds", db_index=False
    )
    takes = models.CharField(max_length=10, choices=Takes, blank=True)
    # Derived from the finished games. Sides that draw have all won.
    won = models.BooleanField(default=False)
    games_won = models.PositiveSmallIntegerField(default=0)
    points = models.IntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        indexes = _indexes_where_set("side", "former_roster", "source")
        constraints = [
            models.UniqueConstraint(fields=["match", "position"], name="side_position"),
            models.CheckConstraint(
                condition=models.Q(source__isnull=True, takes="")
                | models.Q(source__isnull=False, takes__in=["winner", "loser"]),
                name="source_says_who",
            ),
        ]

    def __str__(self) -> str:
        return f"Side {self.position + 1} of {self.match}"

    @property
    def name(self) -> str:
        """Prefetch `entries` when listing."""
        return " & ".join(entry.name for entry in self.played_by)

    @property
    def played_by(self) -> list[Entry | FormerRoster]:
        """Its entries, as they were at the time."""
        return self.as_they_were(self.entries.all())

    def as_they_were(self, entries: Iterable[Entry]) -> list[Entry | FormerRoster]:
        former = self.former_roster
        return [former if former and former.entry_id == e.pk else e for e in entries]


class MatchGame(models.Model):
    """Ties a game to its competition and its match.

    Side `n` of the game plays for side `n % sides` of the match. The two differ only when
    partners are called, where every player has a column of their own on the sheet.
    """

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="games")
    # A game outlives its match, detached, because a phone with no signal may hold hands for it.
    match = models.ForeignKey(Match, models.SET_NULL, null=True, blank=True, related_name="games")
    game = models.OneToOneField(Game, models.CASCADE, related_name="link")
    # Which of the match's tables, from 0, and which game on that table, from 1.
    board = models.PositiveSmallIntegerField(default=0)
    number = models.PositiveSmallIntegerField(default=1)
    table = models.ForeignKey(
        Table, models.SET_NULL, null=True, blank=True, related_name="games", db_index=False
    )
    # Its match's night, unless it was finished before the rest of the match was postponed.
    date = models.DateField()
    # Whether the game's result was part of the match's when that was last settled.
    counted = models.BooleanField(default=False)
    # After a reset or a forfeit the sheet is kept, but counts for nothing.
    detached = models.BooleanField(default=False)
    # How long its phones can change a finished game. With none, only an organiser can.
    correctable_until = models.DateTimeField(null=True, blank=True)
    # The id of the same game in another of the club's competitions, if an import copied it.
    copy_of = models.UUIDField(null=True, blank=True)

    class Meta:
        ordering = ["number", "board", "id"]
        indexes = [
            models.Index(
                fields=["competition"],
                condition=models.Q(counted=False, detached=False),
                name="games_in_play",
            ),
            *_indexes_where_set("game", "table"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["match", "board", "number"],
                condition=models.Q(detached=False),
                name="game_number",
            ),
            models.CheckConstraint(
                condition=~models.Q(detached=True, counted=True), name="detached_is_not_counted"
            ),
        ]

    def __str__(self) -> str:
        return f"Game {self.number}"


class Seat(models.Model):
    """Who sat in a seat of the game. A team known only by its name has no seats."""

    link = models.ForeignKey(MatchGame, models.CASCADE, related_name="seats", db_index=False)
    side = models.PositiveSmallIntegerField()
    position = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.RESTRICT, related_name="seats")
    substitute_for = models.ForeignKey(
        Player, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )

    class Meta:
        ordering = ["side", "position", "id"]
        indexes = _indexes_where_set("seat", "substitute_for")
        constraints = [
            models.UniqueConstraint(fields=["link", "side", "position"], name="one_to_a_seat"),
            models.UniqueConstraint(fields=["link", "player"], name="one_seat_each"),
        ]

    def __str__(self) -> str:
        return str(self.player)
