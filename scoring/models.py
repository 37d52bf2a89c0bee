"""A game, the lines sent to it and the phones that keep its score."""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from scoring.engine import Reason
from scoring.keys import new_key

RULES_VERSION = 1


class Game(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # Every field of the rule set, so that a later change to a preset rewrites no history.
    rules = models.JSONField()
    rules_version = models.PositiveSmallIntegerField(default=RULES_VERSION)
    rules_name = models.CharField(max_length=100)
    # Display names: a list of players for each side.
    sides = models.JSONField()
    # Seat numbers in the order that the deal passes, starting with the first dealer.
    seating = models.JSONField()
    # {"seat", "lines"}: who was said to deal when the sheet had that many lines. The hand that
    # follows carries its dealer, so this only tells the other phones in the meantime.
    dealer_change = models.JSONField(null=True, blank=True)
    key = models.CharField(max_length=32, default=new_key)
    hosted = models.BooleanField(default=False)
    # A quick game and its rematches share a series, for their tally.
    series = models.UUIDField(null=True, blank=True, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Rises with every change to the game or its lines.
    version = models.PositiveIntegerField(default=0)

    # Derived from the lines, by `records.hands_for` alone.
    totals = models.JSONField()
    sets = models.JSONField()
    winners = models.JSONField(default=list)
    finished = models.BooleanField(default=False)
    reason = models.CharField(max_length=10, blank=True)
    hands_played = models.PositiveSmallIntegerField(default=0)
    totals_only = models.BooleanField(default=False)
    held = models.PositiveSmallIntegerField(default=0)
    last = models.UUIDField(null=True, blank=True)

    def __str__(self) -> str:
        return " v ".join(self.side_names)

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.pk])

    def get_scoring_url(self) -> str:
        """The pad's address with the key in it, which is for scorers only."""
        return f"{reverse('pad', args=[self.pk])}?key={self.key}"

    @property
    def scored(self) -> bool:
        """False if only the winner was recorded. Its totals are then zeros that mean nothing."""
        return self.reason != Reason.NO_SCORE

    @property
    def score(self) -> list[int]:
        """The totals, or none if only the winner was recorded."""
        return list(self.totals) if self.scored else []

    @property
    def side_names(self) -> list[str]:
        return [" & ".join(side) for side in self.sides]


class Hand(models.Model):
    """One line sent to a game. Rows are added and never changed.

    A line that is held gets a second row, with the same `line_id`, when it is settled.
    """

    class State(models.TextChoices):
        APPLIED = "applied"
        TWIN = "twin"  # It says what the sheet already says.
        HELD = "held"
        DROPPED = "dropped"  # Held, and a person chose the sheet's version.
        WITHDRAWN = "withdrawn"  # Held, and its own phone undid it.

    game = models.ForeignKey(Game, models.CASCADE, related_name="hands", db_index=False)
    # Counts the game's rows from 1, with no gaps.
    number = models.PositiveSmallIntegerField()
    line_id = models.UUIDField()
    after = models.UUIDField(null=True, blank=True)
    # Names seats, never people.
    line = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.APPLIED)
    # The applied line that stands in for a twin or a dropped line, or the held line that a held
    # one waits behind.
    same_as = models.UUIDField(null=True, blank=True)
    by = models.CharField(max_length=100)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number", "id"]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="hand_number"),
            models.UniqueConstraint(
                fields=["game", "line_id"], condition=models.Q(state="held"), name="held_once"
            ),
            models.UniqueConstraint(
                fields=["game", "line_id"], condition=~models.Q(state="held"), name="settled_once"
            ),
        ]

    def __str__(self) -> str:
        return f"Line {self.number}"


class Scorer(models.Model):
    """A phone that was let in to a game. It stays in for as long as the key it showed is good."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="scorers", db_index=False)
    # A digest of the phone's cookie.
    phone = models.CharField(max_length=64, db_index=True)
    key = models.CharField(max_length=32)
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "phone"], name="one_scorer_a_phone")]

    def __str__(self) -> str:
        return f"Phone {self.number}"
