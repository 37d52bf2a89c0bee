"""One format within a competition: a season and its playoffs are two stages."""

import secrets
from collections.abc import Sequence
from typing import Any

from django.db import models

from leagues.formats.deciding import Decide
from leagues.limits import NAME_LENGTH
from leagues.models.competitions import Competition, Entry, FormerRoster
from leagues.ranking.settings import RankingSettings
from scoring.actors import Actor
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
        CONSOLATION = "consolation", "Consolation"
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
    # The key of the well-known game that the rules began as, if that is known.
    preset = models.CharField(max_length=40, blank=True, default="")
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
    def asks_confirmation(self) -> bool:
        return self.handler.always_confirms or self.competition.asks_confirmation

    @property
    def handler(self) -> "Handler":
        return HANDLERS[self.format](self)


class Handler:
    """What differs from one format to another. Ask `stage.handler`, never `stage.format`.

    Each format has a subclass in its feature's `handlers.py`, which `apps.py` registers.
    """

    format: Stage.Format

    # How matches come to be.
    has_draw = True  # If not, any players start a game at any time.
    has_schedule = False  # Every round is drawn in advance, on dates.
    draws_rounds = False  # The organiser draws each round on the night, from those who are here.
    draws_ahead = False  # A round can be drawn before the one before it has finished.
    is_bracket = False  # Seeds are placed once, and each result decides who plays next.
    is_double = False  # In a bracket, it takes two losses to go out.
    is_consolation = False  # It runs beside the main bracket, and is never the current stage.

    # Who meets whom.
    fixed_opponents = False  # Entry meets entry: leaving gives walkovers, and playoffs can follow.
    draws_partners = False  # Players are dealt into sides. Those left over sit out, with no bye.

    # How a match is played.
    must_win = False  # A level match goes on to another game.
    always_confirms = False  # The other side confirms a result, whatever the competition asks.
    can_queue = False  # Its matches can wait for a free table. See `queues_for_tables`.

    # Ranking and pages.
    has_table = True  # If not, `places`, `picture` and `slides` stand in for the standings.
    bye_wins = False  # A new stage's ranking counts a bye as a win.
    night_options: tuple[str, ...] = ("minutes",)  # The fields of "How the night runs".

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    @property
    def queues_for_tables(self) -> bool:
        """Whether a match holds a table only while it is played, whatever its round."""
        return self.is_bracket or (self.can_queue and bool(self.stage.competition.table_count))

    def deals_pools(self) -> bool:
        """Whether the stage begins by dealing its entries into pools, played on one day."""
        return False

    def after_result(self, match: Any, by: Actor) -> None:
        """A Match's result or confirmation has changed. Raising rolls the change back."""

    def result_stands_alone(self, match: Any) -> bool:
        """Whether `after_result` touches nothing but this Match, so that others can end at once."""
        return False

    def after_field_changed(self, by: Actor) -> None:
        """Someone has entered, left, come back or changed division. Raising rolls that back."""

    def after_match_moved(self, match: Any, by: Actor) -> None:
        """A Match has gone to another table or another night."""

    def after_rules_changed(self) -> None:
        """Matches with rules of their own, which were copied from the stage's, must follow."""

    def last_table(self) -> int | None:
        """The highest table that a draw can use, where someone cannot be seated at any."""
        return None

    def places(self) -> dict[int, int]:
        """The final place of each entry, by id, once the stage is over."""
        return {}

    def picture(self) -> str:
        """Safe HTML for the competition's front page."""
        return ""

    def slides(self) -> Sequence[str]:
        """Safe HTML for the hall's screen, one slide each."""
        return []


HANDLERS: dict[str, type[Handler]] = {}


def formats_with(fact: str) -> list[str]:
    """For a query: the formats whose handlers have this fact set."""
    return [name for name, handler in HANDLERS.items() if getattr(handler, fact)]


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
    # Lets a withdrawal be undone: the matches that it gave up, and how far the stage had got.
    given_up = models.JSONField(default=dict, blank=True)
    replaced_by = models.ForeignKey(Entry, models.SET_NULL, null=True, blank=True, related_name="+")
    # Set when the entry's name or players changed after the stage had finished.
    former_roster = models.ForeignKey(
        FormerRoster, models.SET_NULL, null=True, blank=True, related_name="places"
    )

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
