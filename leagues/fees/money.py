"""Money as people write it. Everywhere else it is a whole number of cents."""

import re
from decimal import Decimal

from leagues.ranking.prizes import WHOLE, Stake
from scoring.engine import Refusal

MAX_CENTS = 100_000_000

# Three digits after a comma or point could be thousands or a typo, so they are refused.
_FIGURE = re.compile(r"([-−]?)\s*[^\d\s.,%−-]{0,4}\s*(\d{1,7})(?:[.,](\d{1,2}))?\s*[^\d\s.,%]{0,4}")


def read_money(text: str) -> int:
    found = _FIGURE.fullmatch(text.strip())
    if not found:
        raise Refusal(f"“{text}” is not an amount. Write it like 1250 or 12.50.")
    sign, whole, cents = found.groups()
    amount = int(Decimal(f"{whole}.{cents or 0}") * 100)
    if amount > MAX_CENTS:
        raise Refusal(f"An amount can be {MAX_CENTS // 100:,} at most.")
    return -amount if sign else amount


def read_stake(text: str) -> Stake:
    """An amount or, with a percent sign, a share."""
    figure = read_money(text.strip().removesuffix("%"))
    if figure < 0:
        raise Refusal("A prize cannot be below zero.")
    if not text.strip().endswith("%"):
        return Stake(amount=figure)
    if figure > WHOLE:
        raise Refusal("A share can be 100% at most.")
    return Stake(share=figure)


def plain_money(cents: int) -> str:
    """With no symbol or separators, for a form field."""
    return f"{Decimal(cents) / 100:.2f}"


def show_money(cents: int, symbol: str) -> str:
    return f"{'−' if cents < 0 else ''}{symbol}{Decimal(abs(cents)) / 100:,.2f}"


def show_stake(stake: Stake, symbol: str = "") -> str:
    return f"{stake.share / 100:g}%" if stake.share else symbol + plain_money(stake.amount)
