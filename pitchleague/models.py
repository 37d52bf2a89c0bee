"""The site's own table."""

from django.db import models
from django.utils import timezone


class SentForm(models.Model):
    """A form that is being carried out, or lately was. See sent_once.py."""

    # A digest of all that was sent. Null once sending it again should act again.
    key = models.CharField(max_length=64, unique=True, null=True, blank=True)
    # A digest that the forms of one rendering of a page share.
    page = models.CharField(max_length=64, db_index=True)
    # Encrypted. Null while the view runs.
    answer = models.BinaryField(null=True)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Form {self.pk}"
