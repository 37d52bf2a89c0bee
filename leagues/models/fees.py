"""The treasurer's records, in cents. They are private, and no money moves."""

from django.db import models

from leagues.models.competitions import Competition, Entry
from leagues.ranking.prizes import WHOLE, Stake


class Purse(models.Model):
    """A competition's fees. Turning them off hides them and keeps the records."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="purse")
    in_use = models.BooleanField(default=True)
    symbol = models.CharField(max_length=4, default="$")
    entry_fee = models.PositiveIntegerField(default=0)
    night_fee = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Fees of {self.competition}"


class Prize(models.Model):
    purse = models.ForeignKey(Purse, models.CASCADE, related_name="prizes")
    # 0 is each night's winner.
    place = models.PositiveSmallIntegerField()
    # Whether it is a place in the consolation bracket.
    consolation = models.BooleanField(default=False)
    amount = models.PositiveIntegerField(default=0)
    # In hundredths of a percent.
    share = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["consolation", "place", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["purse", "consolation", "place"], name="one_prize_a_place"
            ),
            models.CheckConstraint(
                condition=models.Q(amount=0, share__gt=0, share__lte=WHOLE)
                | models.Q(amount__gt=0, share=0),
                name="amount_or_share",
            ),
        ]

    def __str__(self) -> str:
        if self.consolation:
            return f"Consolation place {self.place}"
        return f"Place {self.place}" if self.place else "Night’s winner"

    @property
    def stake(self) -> Stake:
        return Stake(self.amount, self.share)


class EarlierFee(models.Model):
    """What a fee, or the nightly prize, was before a date. `Purse` and `Prize` hold the latest."""

    class Kind(models.TextChoices):
        ENTRY = "entry", "to enter"
        NIGHT = "night", "a night"
        NIGHT_PRIZE = "night_prize", "as the nightly prize"

    purse = models.ForeignKey(Purse, models.CASCADE, related_name="earlier_fees")
    kind = models.CharField(max_length=12, choices=Kind)
    before = models.DateField()
    amount = models.PositiveIntegerField(default=0)
    share = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["before", "kind", "id"]
        constraints = [
            models.UniqueConstraint(fields=["purse", "kind", "before"], name="one_fee_at_a_time")
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} before {self.before}"

    @property
    def stake(self) -> Stake:
        return Stake(self.amount, self.share)


class OwnFee(models.Model):
    """An entry fee that differs from everyone else's."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="own_fee")
    amount = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Fee of {self.entry}"


class Payment(models.Model):
    """Money handed to the treasurer or, below zero, handed back."""

    entry = models.ForeignKey(Entry, models.RESTRICT, related_name="payments")
    date = models.DateField()
    amount = models.IntegerField()
    # Made by the tick at check-in, which can take it back.
    ticked = models.BooleanField(default=False)

    class Meta:
        ordering = ["date", "id"]
        constraints = [
            models.CheckConstraint(condition=~models.Q(amount=0), name="payment_is_something")
        ]

    def __str__(self) -> str:
        return f"{self.entry} on {self.date}"
