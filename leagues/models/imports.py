"""Files on their way in, and what each import did. Neither belongs in an archive."""

import uuid

from django.db import models
from django.utils import timezone

from leagues.models.clubs import Club
from leagues.models.competitions import Competition


class Upload(models.Model):
    """A file that is being previewed. It is deleted when it is imported, or after a day."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    club = models.ForeignKey(Club, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=100)
    content = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Import(models.Model):
    """Enough to undo an import and to know its rows again. It holds no player's name."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="imports")
    competition = models.ForeignKey(
        Competition, models.CASCADE, null=True, blank=True, related_name="imports"
    )
    name = models.CharField(max_length=100)
    summary = models.CharField(max_length=200)
    by = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    # A digest of each row that it saved.
    fingerprints = models.JSONField()
    # The ids of what it made, by model.
    made = models.JSONField()
    # Each row that it changed, as [model, id, {field: before}, {field: digest of after}].
    changed = models.JSONField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name
