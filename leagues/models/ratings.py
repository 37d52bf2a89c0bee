"""Ratings as last computed, and summaries of sheets. All of it is disposable and in no archive.

A release that changes how any of these is packed needs a migration that deletes the rows.
"""

from django.db import models

from leagues.models.clubs import Club
from scoring.models import Game


class RatingsSnapshot(models.Model):
    """The latest night in full. It is up to date while `version` is the club's."""

    club = models.OneToOneField(Club, models.CASCADE, primary_key=True, related_name="snapshot")
    version = models.BigIntegerField(default=-1)
    date = models.DateField(null=True, blank=True)
    players = models.BinaryField(default=b"")
    pairs = models.BinaryField(default=b"")
    covariance = models.BinaryField(default=b"")
    # The club's version when every one of its games last had a summary.
    summarised = models.BigIntegerField(default=-1)
    # While one worker computes, the others leave the club alone.
    busy_until = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.club} at version {self.version}"


class NightRatings(models.Model):
    """Everyone's rating after one night, packed: a row for each player is too slow to write."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="night_ratings", db_index=False)
    date = models.DateField()
    players = models.BinaryField()

    class Meta:
        ordering = ["date", "id"]
        verbose_name_plural = "night ratings"
        constraints = [models.UniqueConstraint(fields=["club", "date"], name="rated_once_a_night")]

    def __str__(self) -> str:
        return f"{self.club} on {self.date}"


class GameSummary(models.Model):
    """A packed `Summary` of a sheet, right only while `version` is still the game's."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="summary")
    version = models.PositiveIntegerField()
    hands = models.BinaryField()
    comeback = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "game summaries"

    def __str__(self) -> str:
        return f"{self.game} at version {self.version}"
