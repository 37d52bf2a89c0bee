"""Outgoing mail, the addresses that have stopped it, and players' personal links."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from leagues.limits import NAME_LENGTH
from leagues.models.clubs import Club
from leagues.models.competitions import Competition
from leagues.models.players import Player
from scoring.keys import new_key

SUBJECT_LENGTH = 200
PROBLEM_LENGTH = 200


class PersonalLink(models.Model):
    """Opens one player's own page. A player who was merged from two has two."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="links")
    key = models.CharField(max_length=32, default=new_key, unique=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Link of {self.player}"

    def get_absolute_url(self) -> str:
        return reverse("personal-page", args=[self.key])


class Mailbox(models.Model):
    """An address that the club has written to. Only a digest is kept, so a stop can outlast it."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="mailboxes")
    digest = models.CharField(max_length=64)
    # The secret in the link that stops the club's email.
    key = models.CharField(max_length=32, default=new_key, unique=True)
    stopped = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "mailboxes"
        constraints = [models.UniqueConstraint(fields=["club", "digest"], name="one_mailbox_each")]

    def __str__(self) -> str:
        return f"A mailbox of {self.club}"

    def get_absolute_url(self) -> str:
        return reverse("stop-mail", args=[self.key])


class Mailing(models.Model):
    """One message to any number of people."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="mailings")
    competition = models.ForeignKey(
        Competition, models.CASCADE, null=True, blank=True, related_name="mailings"
    )
    subject = models.CharField(max_length=SUBJECT_LENGTH)
    # Emptied once it has gone to everyone.
    text = models.TextField(blank=True)
    # The dotted name of a function that words each email as it is sent, and what that needs.
    writer = models.CharField(max_length=200, blank=True)
    about = models.JSONField(default=dict, blank=True)
    # Whether a stranger can cause it, so that one address gets only a few in a day.
    limited = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.subject


class Email(models.Model):
    """A mailing's state for one recipient."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        SENT = "sent", "Sent"
        REFUSED = "refused", "Refused"
        DROPPED = "dropped", "Not sent"

    mailing = models.ForeignKey(Mailing, models.CASCADE, related_name="emails")
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="emails")
    # Only for someone who is not a player.
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    # A player's is read again when it is sent.
    address = models.EmailField(blank=True, db_index=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    # Why it waits, or was not sent.
    problem = models.CharField(max_length=PROBLEM_LENGTH, blank=True)
    # When to try next. A restore leaves it empty, and such an email is never sent.
    due_at = models.DateTimeField(null=True, blank=True)
    # Whether a sender has it now. That sender is taken to be dead once `due_at` has passed.
    in_flight = models.BooleanField(default=False)
    tries = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["in_flight"], condition=models.Q(in_flight=True), name="one_email_in_flight"
            )
        ]

    def __str__(self) -> str:
        return str(self.player or self.name)
