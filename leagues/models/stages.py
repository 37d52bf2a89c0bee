"""One format within a competition: a season and its playoffs are two stages."""

import secrets

from django.db import models

from leagues.formats.deciding import Decide
from leagues.limits import NAME_LENGTH
from leagues.models.competitions import Competition, Entry
from leagues.ranking.settings import RankingSettings
from scoring.engine import Rules


def new_draw_seed() -> int:
    return secrets.randbits(31)


class Stage(models.Model):
    class Format(models.TextChoices):
        ROUND_ROBIN = "round_robin", "Round robin"
        ROTATION = "rotation", "Changing partners"
        PROGRESSIVE = "progressive", "Progressive"
        SWISS = "swiss", "Swiss"
        SINGLE_ELIMINATION = "single_elimination", "Single elimination"
        DOUBLE_ELIMINATION = "double_elimination", "Double elimination"
        OPEN = "open", "Open play"

    class Status(models.TextChoices):
        PLANNED = "planned", "Not started"
        RUNNING = "running", "Under way"
        FINISHED = "finished", "Finished"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=NAME_LENGTH)
    format = models.CharField(max_length=20, choices=Format)
    status = models.CharField(max_length=10, choices=Status, default=Status.PLANNED)
    rules = models.JSONField()
    rules_name = models.CharField(max_length=NAME_LENGTH)
    # The length of a match, on each of its tables.
    games = models.PositiveSmallIntegerField(default=1)
    decided_by = models.CharField(
        max_length=10, choices=[(way.value, way.label) for way in Decide], default="best_of"
    )
    # Teams of four play on two.
    tables_per_match = models.PositiveSmallIntegerField(default=1)
    ranking = models.JSONField(default=dict, blank=True)
    # Ties decided by hand: each a list of entry numbers, best first.
    tie_decisions = models.JSONField(default=list, blank=True)
    # What only this format needs; the format's own service reads it into a typed value.
    options = models.JSONField(default=dict, blank=True)
    draw_seed = models.PositiveIntegerField(default=new_draw_seed)

    class Meta:
        ordering = ["number", "id"]
        constraints = [
            models.UniqueConstraint(fields=["competition", "number"], name="stage_number"),
            models.CheckConstraint(
                condition=models.Q(games__gte=1, tables_per_match__gte=1), name="match_has_a_game"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def rule_set(self) -> Rules:
        return Rules.model_validate(self.rules)

    @property
    def ranking_settings(self) -> RankingSettings:
        return RankingSettings.model_validate(self.ranking)

    @property
    def is_bracket(self) -> bool:
        return self.format in {self.Format.SINGLE_ELIMINATION, self.Format.DOUBLE_ELIMINATION}


class StageEntry(models.Model):
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="places")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="places")
    seed = models.PositiveSmallIntegerField(null=True, blank=True)
    # A league's division or a tournament's pool.
    pool = models.CharField(max_length=NAME_LENGTH, blank=True)
    # Above 1 for a late entry.
    first_round = models.PositiveSmallIntegerField(default=1)
    # The first round that a withdrawn entry misses.
    withdrawn_from = models.PositiveSmallIntegerField(null=True, blank=True)
    results_void = models.BooleanField(default=False)
    replaced_by = models.ForeignKey(Entry, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "stage entries"
        constraints = [
            models.UniqueConstraint(fields=["stage", "entry"], name="once_in_a_stage"),
            models.CheckConstraint(
                condition=models.Q(results_void=False) | models.Q(withdrawn_from__isnull=False),
                name="only_a_withdrawal_voids",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.entry} in {self.stage}"

    @property
    def withdrawn(self) -> bool:
        return self.withdrawn_from is not None
