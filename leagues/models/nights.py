"""When and where: nights, their rounds, the hall's tables and who turned up."""

import secrets

from django.db import models

from leagues.limits import NAME_LENGTH
from leagues.models.clubs import PLACE_LENGTH
from leagues.models.competitions import Competition, Entry
from leagues.models.players import Player
from leagues.models.stages import Stage
from scoring.keys import new_key

CODE_LENGTH = 6
REASON_LENGTH = 200
NOTICE_LENGTH = 500


def new_code() -> str:
    """Short enough to call out across a hall. With no vowels it spells nothing."""
    return "".join(secrets.choice("BCDFGHJKLMNPQRSTVWXZ") for _ in range(CODE_LENGTH))


class Night(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="nights")
    date = models.DateField()
    # Typed with a table's number by a phone that cannot scan the table's card.
    code = models.CharField(max_length=CODE_LENGTH, default=new_code, db_index=True)
    # What an organiser has decided. `core/tonight.py` works out the night's state.
    finished = models.BooleanField(default=False)
    called_off = models.BooleanField(default=False)
    reason = models.CharField(max_length=REASON_LENGTH, blank=True)
    # What players are told. The time is on the club's clock.
    starts_at = models.TimeField(null=True, blank=True)
    place = models.CharField(max_length=PLACE_LENGTH, blank=True)
    notice = models.CharField(max_length=NOTICE_LENGTH, blank=True)
    # In open play, whether an organiser has let the cards of free tables start games.
    opened = models.BooleanField(default=False)

    class Meta:
        ordering = ["date", "id"]
        constraints = [models.UniqueConstraint(fields=["competition", "date"], name="night_date")]

    def __str__(self) -> str:
        return self.date.isoformat()


class Round(models.Model):
    class Status(models.TextChoices):
        SCHEDULED = "scheduled", "To come"
        OPEN = "open", "Playing"
        CLOSED = "closed", "Closed"

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    # For a round that is more than its number, such as "Semi-finals".
    title = models.CharField(max_length=NAME_LENGTH, blank=True)
    night = models.ForeignKey(Night, models.RESTRICT, related_name="rounds")
    status = models.CharField(max_length=10, choices=Status, default=Status.SCHEDULED)
    # The night on which an organiser last opened it, which need not be the one it is dated.
    opened_on = models.DateField(null=True, blank=True)
    clock_ends_at = models.DateTimeField(null=True, blank=True)
    time_called = models.BooleanField(default=False)
    # The results that its draw depended on, by match number, so that a correction is noticed.
    drawn_from = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["number", "id"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="round_number")]

    def __str__(self) -> str:
        return self.title or f"Round {self.number}"


class Table(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="tables")
    number = models.PositiveSmallIntegerField()
    # The secret on the table's card. Revoking the card replaces it.
    key = models.CharField(max_length=32, default=new_key, unique=True)

    class Meta:
        ordering = ["number", "id"]
        constraints = [
            models.UniqueConstraint(fields=["competition", "number"], name="table_number")
        ]

    def __str__(self) -> str:
        return f"Table {self.number}"


class CheckIn(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="check_ins")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="check_ins")
    # False for someone who is absent or has gone home.
    here = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["night", "entry"], name="one_check_in")]

    def __str__(self) -> str:
        return f"{self.entry} on {self.night}"


class Substitution(models.Model):
    """For one night, `player` sits wherever `absent` would have."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="substitutions")
    absent = models.ForeignKey(Player, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    # Whether this is how `player` joined the club, so that taking it back removes them.
    added_player = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["night", "absent"], name="one_substitute_each"),
            models.CheckConstraint(
                condition=~models.Q(absent=models.F("player")), name="substitute_is_someone_else"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player} for {self.absent}"


class Departure(models.Model):
    """Someone left their table in mid-round. It is kept so that this can be taken back."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="departures")
    leaver = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    # Who took the seat. With nobody, the match was removed.
    replacement = models.ForeignKey(Entry, models.CASCADE, null=True, blank=True, related_name="+")
    # What to put back, as `nights/services/leaving.py` reads it. It holds no names and no keys.
    before = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["round", "leaver"], name="leaves_once")]

    def __str__(self) -> str:
        return f"{self.leaver} left {self.round}"
