"""Amounts of money, and the "paid" button beside each name at check-in."""

from dataclasses import dataclass
from datetime import date

from django import template

from leagues.fees.money import show_money, show_stake
from leagues.fees.queries import accounts_of, purse_of
from leagues.models import Competition, Entry, Payment

register = template.Library()

register.filter("money", show_money)
register.filter("money_size", lambda cents, symbol: show_money(abs(cents), symbol))
register.filter("stake", show_stake)


@dataclass(frozen=True)
class PaidButton:
    address: str
    # The amount that it records. Empty once paid, when the button undoes the payment.
    due: str = ""


@register.simple_tag
def paid_buttons(competition: Competition, day: date) -> dict[int, PaidButton | None]:
    """By entry id, with None for one that owes nothing. Empty while fees are off."""
    purse = purse_of(competition)
    if purse is None:
        return {}
    ticks = Payment.objects.filter(entry__competition=competition, date=day, ticked=True)
    ticked = set(ticks.values_list("entry", flat=True))
    buttons: dict[int, PaidButton | None] = {}
    for account in accounts_of(purse):
        entry, due = account.entry, account.due_at_check_in(day)
        address = f"{competition.url('fee-tick', entry.number)}?day={day}"
        if due > 0:
            address += f"&paid=yes&seen={due}"
            buttons[entry.pk] = PaidButton(address, show_money(due, purse.symbol))
        else:
            buttons[entry.pk] = PaidButton(address) if entry.pk in ticked else None
    return buttons


@register.inclusion_tag("leagues/fees/_paid_button.html")
def paid_button(buttons: dict[int, PaidButton | None], entry: Entry) -> dict[str, object]:
    return {"entry": entry, "button": buttons[entry.pk]}
