"""A season, tournament or one-off night, and who is ranked in it."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from leagues.limits import NAME_LENGTH
from leagues.models.clubs import About, Club
from leagues.models.players import Partnership, Player, new_stable_id


class Competition(About):
    class EntryKind(models.TextChoices):
        PLAYER = "player", "players"
        PARTNERSHIP = "partnership", "pairs"
        TEAM = "team", "teams"

    club = models.ForeignKey(Club, models.CASCADE, related_name="competitions")
    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.SlugField()
    template = models.CharField(max_length=30)
    entry_kind = models.CharField(max_length=12, choices=EntryKind)
    asks_confirmation = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    # How many tables its matches queue for. With None, a bracket takes as many as it can use,
    # and pools and Swiss rounds keep the tables of their draw.
    table_count = models.PositiveSmallIntegerField(null=True, blank=True)
    # The numbers of those among them that no match is called to.
    tables_out_of_use = models.JSONField(default=list, blank=True)
    tables_paused = models.BooleanField(default=False)
    # Whether an organiser has turned it on. Ask `takes_sign_ups` whether it is open now.
    sign_up_open = models.BooleanField(default=False)
    sign_up_places = models.PositiveSmallIntegerField(null=True, blank=True)
    sign_up_closes_at = models.DateTimeField(null=True, blank=True)
    # Rises with every visible change except a hand in the middle of a game, so that a hall
    # full of hands does not recompute standings that have not moved.
    version = models.PositiveBigIntegerField(default=0)
    # The same, and also with small changes that move no standings, such as a check-in.
    live_version = models.PositiveBigIntegerField(default=0)
    # Rises when a task has stored the race's outlook, so that open pages fetch it.
    outlook_version = models.PositiveBigIntegerField(default=0)
    # Its part of the club's `RESULTS_VERSION`, in `core/writes.py`.
    results_version = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at", "-id"]
        constraints = [models.UniqueConstraint(fields=["club", "slug"], name="competition_slug")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.url("competition")

    def url(self, route: str, *args: object) -> str:
        """The address of one of its pages."""
        return reverse(route, args=[*self.address, *args])

    @property
    def address(self) -> tuple[str, str]:
        """The first two arguments of each of its routes."""
        return self.club.slug, self.slug


class Entry(models.Model):
    """A player, a partnership or a team: each is a roster, of one, two or any number."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="entries")
    number = models.PositiveSmallIntegerField()
    team_name = models.CharField(max_length=NAME_LENGTH, blank=True)
    # What pages show: the team's name or, without one, its players' names joined.
    name = models.TextField()
    partnership = models.ForeignKey(
        Partnership, models.SET_NULL, null=True, blank=True, related_name="entries"
    )
    pinned_table = models.PositiveSmallIntegerField(null=True, blank=True)
    stable_id = models.CharField(max_length=20, default=new_stable_id)

    class Meta:
        ordering = ["number", "id"]
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["competition", "number"], name="entry_number")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def players(self) -> list[Player]:
        """The roster in order. Prefetch `roster__player` when listing."""
        return [place.player for place in self.roster.all()]


class RosterPlace(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="roster")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="roster_places")
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(fields=["entry", "player"], name="once_on_a_roster"),
            models.UniqueConstraint(fields=["entry", "position"], name="roster_position"),
        ]

    def __str__(self) -> str:
        return f"{self.player} of {self.entry}"


class FormerRoster(models.Model):
    """An entry's name and players before a change.

    The sides, finished stages and log lines of that time refer to it, and show its name.
    """

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="former_rosters")
    team_name = models.CharField(max_length=NAME_LENGTH, blank=True)
    name = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def players(self) -> list[Player]:
        return [place.player for place in self.roster.all()]


class FormerPlace(models.Model):
    former_roster = models.ForeignKey(FormerRoster, models.CASCADE, related_name="roster")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="former_places")
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return f"{self.player} of {self.former_roster}"
