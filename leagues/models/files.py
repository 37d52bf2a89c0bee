"""Uploads, what each import did, and safety copies of a club. None of these is in an archive."""

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from leagues.limits import NAME_LENGTH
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
    # What the person said about the file's columns, for the next file with the same headings.
    answers = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class SafetyCopy(models.Model):
    """In the database, so that it is saved with the deletion or not at all, on any server."""

    class Kind(models.TextChoices):
        DELETED_CLUB = "deleted_club", "before it was deleted"
        DELETED_COMPETITION = "deleted_competition", "before it was deleted from its club"
        REPLACED = "replaced", "before a backup replaced it"
        UPLOADED = "uploaded", "uploaded, and not yet restored"

    # The copy is for the club's owner or, once the club is deleted, for its last owner.
    club = models.ForeignKey(Club, models.SET_NULL, null=True, related_name="safety_copies")
    last_owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # Finds a deleted club's copies when it is restored, perhaps at another address.
    club_created_at = models.DateTimeField()
    kind = models.CharField(max_length=20, choices=Kind)
    # The club's name, or the deleted competition's.
    name = models.CharField(max_length=NAME_LENGTH)
    # The deleted competition's id in the archive.
    competition_id = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    # When it was first found to be too old.
    expired_at = models.DateTimeField(null=True)
    # Last, or SQLite would read through it to reach the other columns.
    content = models.BinaryField()

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "safety copies"

    def __str__(self) -> str:
        return f"{self.name}, {self.get_kind_display()}"

    def get_absolute_url(self) -> str:
        return reverse("safety-copy", args=[self.pk])

    @property
    def occasion(self) -> str:
        return f"deleted from {self.club}" if self.competition_id else self.get_kind_display()
