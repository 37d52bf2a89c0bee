"""What organisers put up for everyone in a competition to read."""

from django.db import models

from leagues.models.competitions import Competition
from leagues.models.nights import NOTICE_LENGTH


class Notice(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="notices")
    text = models.CharField(max_length=NOTICE_LENGTH)
    # The last night on which it shows.
    ends_on = models.DateField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
