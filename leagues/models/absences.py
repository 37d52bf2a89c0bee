"""Who can't make a night, and who has been asked to sit in."""

from django.db import models
from django.utils import timezone

from leagues.models.competitions import Competition
from leagues.models.mail import Email
from leagues.models.nights import Night
from leagues.models.players import Player


class Absence(models.Model):
    """It belongs to the date, whatever is played on it. A `Substitution` fills its seat."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="absences")
    player = models.ForeignKey(Player, models.CASCADE, related_name="absences")
    # Whether the site asks substitutes by email while the seat is open.
    asking = models.BooleanField(default=False)
    # Whether it ran out of people to ask, and has told the organisers.
    nobody_left = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["night", "player"], name="absent_once")]

    def __str__(self) -> str:
        return f"{self.player} on {self.night}"


class Ask(models.Model):
    """Where things stand with one substitute for one night, whichever seat it is."""

    class State(models.TextChoices):
        ASKED = "asked"
        DECLINED = "declined"
        SEATED = "seated"
        RELEASED = "released"  # Asked or seated, and then not needed. They can be asked again.

    night = models.ForeignKey(Night, models.CASCADE, related_name="asks")
    player = models.ForeignKey(Player, models.CASCADE, related_name="asks")
    state = models.CharField(max_length=10, choices=State)
    since = models.DateTimeField(default=timezone.now)
    # The email that told them of this state.
    email = models.ForeignKey(Email, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["night", "player"], name="asked_once")]

    def __str__(self) -> str:
        return f"{self.player} for {self.night}"


class AbsenceSettings(models.Model):
    """What the site emails by itself. With no row, it is nothing."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="+")
    asks_at_once = models.BooleanField(default=False)
    reminds = models.BooleanField(default=False)
    # The last date whose reminders are done. A restore empties it, and those due then are skipped.
    reminded_for = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "absence settings"

    def __str__(self) -> str:
        return f"Absence settings of {self.competition}"
