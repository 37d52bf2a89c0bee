"""The model's fees and payments, in cents, by the rules in docs/fees.md."""

from dataclasses import dataclass, field
from datetime import date


@dataclass
class Books:
    # Each amount's history, as {the date from which it holds: the amount}.
    rates: dict = field(
        default_factory=lambda: {
            "entry": {date.min: 10_00},
            "night": {date.min: 2_00},
            # In hundredths of a percent of the night's fees.
            "prize": {date.min: 50_00},
        }
    )
    own_fees: dict = field(default_factory=dict)
    # Each is (entry, date, amount, whether the tick at check-in made it).
    payments: list = field(default_factory=list)

    def rate(self, kind, day=date.max):
        history = self.rates[kind]
        return history[max(since for since in history if since <= day)]

    def change(self, kind, amount, starts):
        earlier = {since: old for since, old in self.rates[kind].items() if since < starts}
        self.rates[kind] = earlier | {starts: amount}

    def paid(self, entry):
        return sum(amount for payer, _, amount, _ in self.payments if payer == entry)

    def owes(self, entry, nights, today):
        """The entry fee is that of the day on which it first came or paid."""
        paid_on = [day for payer, day, *_ in self.payments if payer == entry]
        to_enter = self.rate("entry", min([*nights, *paid_on], default=today))
        return self.own_fees.get(entry, to_enter) + sum(self.rate("night", day) for day in nights)

    def nightly_prize(self, day, attending):
        return self.rate("night", day) * attending * self.rate("prize", day) // 100_00


def attendance(model, rows):
    """Each (date, entry) that owes a night's fee: it checked in, played or was given a total."""
    played = {(rows[pk].day, entry) for pk in model.games for entry in rows[pk].entries}
    came = {key for key, here in model.ticks.items() if here and key[0] not in model.called_off}
    return played | set(model.night_totals) | came
