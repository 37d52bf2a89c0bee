"""The treasurer's records, in cents. They are private, and no money moves."""

from django.db import models

from leagues.limits import NAME_LENGTH
from leagues.models.competitions import Competition, Entry
from leagues.models.players import Player, new_stable_id
from leagues.ranking.prizes import WHOLE, Stake


class Purse(models.Model):
    """A competition's fees. Turning them off hides them and keeps the records."""

    competition = models.OneToOneField(Competition, models.CASCADE, related_name="purse")
    in_use = models.BooleanField(default=True)
    symbol = models.CharField(max_length=4, default="$")
    entry_fee = models.PositiveIntegerField(default=0)
    night_fee = models.PositiveIntegerField(default=0)
    # For each player, once in the competition.
    dues = models.PositiveIntegerField(default=0)
    # What each night adds to the rolling pot: an amount, or a share of its fees.
    pot_amount = models.PositiveIntegerField(default=0)
    pot_share = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"Fees of {self.competition}"

    @property
    def pot_stake(self) -> Stake:
        return Stake(self.pot_amount, self.pot_share)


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


class NamedPrize(models.Model):
    """A prize that is not for a place, or one win of the rolling pot."""

    class Kind(models.TextChoices):
        BY_HAND = "by_hand", "Given by hand"
        LOW_SCORE = "low_score", "Low score"
        HIGH_GAME = "high_game", "High game"
        MOST_SETS = "most_sets", "Most sets"
        FIRST_HALF = "first_half", "First half"
        SECOND_HALF = "second_half", "Second half"
        POT = "pot", "Rolling pot"

    purse = models.ForeignKey(Purse, models.CASCADE, related_name="named_prizes")
    kind = models.CharField(max_length=12, choices=Kind)
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    amount = models.PositiveIntegerField(default=0)
    # With none, the results decide.
    winner = models.ForeignKey(
        Entry, models.SET_NULL, null=True, blank=True, related_name="named_prizes"
    )
    # The night on which the pot was won.
    date = models.DateField(null=True, blank=True)
    stable_id = models.CharField(max_length=20, default=new_stable_id)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or self.get_kind_display()


class CashLine(models.Model):
    """Income that is not a fee or, below zero, an expense."""

    class Kind(models.TextChoices):
        HALL = "hall", "Hall"
        CARDS = "cards", "Cards and supplies"
        RAFFLE = "raffle", "50/50 or raffle"
        DONATION = "donation", "Donation"
        BANQUET = "banquet", "Banquet"
        OTHER = "other", "Other"
        CARRIED = "carried", "Balance carried over"
        POT = "pot", "Rolling pot carried over"

    purse = models.ForeignKey(Purse, models.CASCADE, related_name="cash_lines")
    date = models.DateField()
    kind = models.CharField(max_length=12, choices=Kind)
    note = models.CharField(max_length=200, blank=True)
    amount = models.BigIntegerField()
    # Shared by the lines of one carry-over, in both competitions.
    transfer = models.CharField(max_length=20, blank=True)

    class Meta:
        ordering = ["date", "id"]

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.get_kind_display(), self.note]))

    @property
    def is_carried(self) -> bool:
        return self.kind in (self.Kind.CARRIED, self.Kind.POT)


class EarlierFee(models.Model):
    """What a fee, or the nightly prize, was before a date. `Purse` and `Prize` hold the latest."""

    class Kind(models.TextChoices):
        ENTRY = "entry", "to enter"
        NIGHT = "night", "a night"
        NIGHT_PRIZE = "night_prize", "as the nightly prize"
        DUES = "dues", "in dues"
        POT = "pot", "a night to the rolling pot"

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
    """Money handed to the treasurer or, below zero, handed back or paid as a prize."""

    entry = models.ForeignKey(Entry, models.RESTRICT, related_name="payments")
    date = models.DateField()
    amount = models.IntegerField()
    # Made by the tick at check-in, which can take it back.
    ticked = models.BooleanField(default=False)
    # No money changed hands: that much is no longer owed.
    waived = models.BooleanField(default=False)
    # Whose dues it is for.
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, blank=True, related_name="payments"
    )
    # For a prize: its `Payout.key`, and what it was called when it was paid.
    prize = models.CharField(max_length=20, blank=True)
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["date", "id"]
        constraints = [
            models.CheckConstraint(condition=~models.Q(amount=0), name="payment_is_something")
        ]

    def __str__(self) -> str:
        return f"{self.entry} on {self.date}"
