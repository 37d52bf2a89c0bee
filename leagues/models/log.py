"""Who changed what. Names are kept as references, so renaming or erasing reaches the log."""

from django.db import models
from django.utils import timezone

from leagues.models.clubs import Club
from leagues.models.competitions import Competition, Entry, FormerRoster
from leagues.models.players import Player


class Change(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="changes")
    competition = models.ForeignKey(
        Competition, models.SET_NULL, null=True, blank=True, related_name="changes"
    )
    at = models.DateTimeField(default=timezone.now)
    by = models.TextField()
    # The pieces of a sentence; each null stands for the next of its mentions.
    words = models.JSONField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        """List them with `read_log`, which prefetches the names."""
        names = iter(self.mentions.all())
        return "".join(str(next(names)) if word is None else word for word in self.words)


class Mention(models.Model):
    change = models.ForeignKey(Change, models.CASCADE, related_name="mentions")
    position = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="mentions")
    entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="mentions")
    # Set when the entry's name or players changed afterwards.
    former_roster = models.ForeignKey(
        FormerRoster, models.SET_NULL, null=True, blank=True, related_name="mentions"
    )

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return str(self.player or self.former_roster or self.entry or "(since removed)")
