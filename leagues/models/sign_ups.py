"""What people send from a competition's public form."""

from django.db import models
from django.utils import timezone

from leagues.limits import NAME_LENGTH
from leagues.models.competitions import Competition, Entry
from leagues.models.mail import Email
from leagues.models.players import Player
from scoring.keys import new_key


class SignUp(models.Model):
    """Their order of ids is the order of the waiting list."""

    class Step(models.TextChoices):
        WAITING = "waiting"
        HELD = "held"  # It has a place, and needs a partner or its names settled.
        ENTERED = "entered"  # From then on, it is in for as long as its entry is.
        WITHDRAWN = "withdrawn"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="sign_ups")
    key = models.CharField(max_length=32, default=new_key)
    step = models.CharField(max_length=10, choices=Step, default=Step.WAITING)
    team_name = models.CharField(max_length=NAME_LENGTH, blank=True)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    # They withdrew after the draw, which is left to an organiser.
    asks_to_leave = models.BooleanField(default=False)
    # When they got a place, or gained or lost a partner. Emptied once an organiser has told them.
    news_at = models.DateTimeField(null=True, blank=True)
    news_email = models.ForeignKey(Email, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["competition", "key"], name="sign_up_key")]

    def __str__(self) -> str:
        return " & ".join(map(str, self.people.all()))

    def get_absolute_url(self) -> str:
        return self.competition.url("own-sign-up", self.key)


class SignUpPerson(models.Model):
    sign_up = models.ForeignKey(SignUp, models.CASCADE, related_name="people")
    # As typed. Whoever holds the link sees only this, and never the player's name.
    name = models.CharField(max_length=NAME_LENGTH)
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, blank=True, related_name="signed_up_as"
    )
    entry = models.ForeignKey(
        Entry, models.SET_NULL, null=True, blank=True, related_name="signed_up_as"
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
