"""What the standings hold besides matches, and the standings as last computed."""

from django.db import models

from leagues.models.competitions import Entry
from leagues.models.nights import Night
from leagues.models.stages import Stage


class Adjustment(models.Model):
    """Standings points added or deducted by an organiser."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="adjustments")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="adjustments")
    # Standings as of an earlier round leave it out.
    round_number = models.PositiveSmallIntegerField(default=1)
    points = models.IntegerField()
    reason = models.CharField(max_length=200)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.points:+} {self.reason}"


class NightTotal(models.Model):
    """An entry's points for a night with no games behind them."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="night_totals")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="night_totals")
    night = models.ForeignKey(Night, models.RESTRICT, related_name="totals")
    points = models.IntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["stage", "entry", "night"], name="one_total_a_night")
        ]

    def __str__(self) -> str:
        return f"{self.entry} on {self.night}: {self.points}"


class StandingsSnapshot(models.Model):
    """Disposable: right only while `version` is still the competition's."""

    stage = models.OneToOneField(Stage, models.CASCADE, primary_key=True, related_name="snapshot")
    version = models.PositiveBigIntegerField()
    data = models.JSONField()
    # The race at the same version, once a task has worked it out.
    outlook = models.JSONField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.stage} at version {self.version}"
