"""The people who play. None of them needs an account."""

import secrets

from django.db import models

from leagues.limits import NAME_LENGTH
from leagues.models.clubs import Club


def new_stable_id() -> str:
    """Names a row to a phone. Unlike its id, it stays the same when the club is restored."""
    return secrets.token_hex(8)


class Player(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="players")
    name = models.CharField(max_length=NAME_LENGTH)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    retired = models.BooleanField(default=False)
    # Whether they are on the club's list of substitutes.
    is_substitute = models.BooleanField(default=False)
    stable_id = models.CharField(max_length=20, default=new_stable_id)

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint(fields=["club", "name"], name="player_name")]

    def __str__(self) -> str:
        return self.name


class Partnership(models.Model):
    """An unordered pair, stored with the older player first."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="partnerships")
    first = models.ForeignKey(Player, models.CASCADE, related_name="+")
    second = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="one_partnership_a_pair"),
            models.CheckConstraint(
                condition=models.Q(first__lt=models.F("second")), name="partners_in_order"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"{self.first} & {self.second}"
