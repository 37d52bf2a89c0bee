"""A game's totals, as they are said."""

from collections.abc import Sequence

from scoring.engine.wording import figure


def scoreline(totals: Sequence[int]) -> str:
    """As in "11–7", or "11 to −2" where a dash would run into a minus sign."""
    return (" to " if min(totals) < 0 else "–").join(map(figure, totals))
