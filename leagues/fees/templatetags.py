"""Money on the organiser's pages."""

from dataclasses import dataclass
from datetime import date

from django import template

from leagues.fees.money import show_money
from leagues.fees.queries import accounts_of, due_at_the_door, purse_of
from leagues.models import Competition, Entry, Payment

register = template.Library()

register.filter("money", show_money)


@dataclass(frozen=True)
class Till:
    """What each entry would pay at the door tonight, and who has just paid."""

    competition: Competition
    day: date
    symbol: str
    due: dict[int, int]
    ticked: frozenset[int]


@register.simple_tag
def open_till(competition: Competition, day: date) -> Till | None:
    purse = purse_of(competition)
    if purse is None:
        return None
    due = {each.entry.pk: due_at_the_door(purse, each, day) for each in accounts_of(purse)}
    ticks = Payment.objects.filter(entry__competition=competition, date=day, ticked=True)
    return Till(
        competition, day, purse.symbol, due, frozenset(ticks.values_list("entry", flat=True))
    )


@register.inclusion_tag("leagues/fees/_tick.html")
def paid_tick(till: Till, entry: Entry) -> dict[str, object]:
    return {
        "till": till,
        "entry": entry,
        "due": till.due[entry.pk],
        "ticked": entry.pk in till.ticked,
    }
