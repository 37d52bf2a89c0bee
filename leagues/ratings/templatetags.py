"""Ratings, as sections for the pages of a player, a pair and a match."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from leagues.core.scorelines import scoreline
from leagues.matches.services.lineups import lineup, rules_of
from leagues.models import Club, Match, Partnership, Player
from leagues.ranking.ratings.scales import scale_of
from leagues.ratings.queries.ladders import ClubRatings
from leagues.ratings.queries.statistics import career_of_pair, career_of_player, player_names
from leagues.ratings.statistics.careers import Career
from leagues.ratings.statistics.charts import history_chart
from leagues.ratings.statistics.rates import Rate
from leagues.ratings.statistics.records import Appearance, Record
from scoring.engine.cards import SUITS, SYMBOLS, Suit

register = template.Library()


@register.inclusion_tag("leagues/ratings/_player.html")
def player_rating(player: Player) -> dict[str, Any]:
    ratings = ClubRatings.of(player.club)
    twin = ratings.twins.get(player.pk)
    return {
        "club": player.club,
        "player": player,
        "lagging": ratings.lagging,
        "rating": ratings.latest.rating(player.pk),
        "twin": twin and player.club.players.filter(pk=twin).first(),
        "chart": history_chart(ratings.history(player)),
    }


@register.inclusion_tag("leagues/ratings/_pair.html")
def pair_rating(pair: Partnership) -> dict[str, Any]:
    ratings = ClubRatings.of(pair.club)
    return {
        "club": pair.club,
        "lagging": ratings.lagging,
        "rating": ratings.pairs.rating(pair.first_id, pair.second_id),
    }


@register.inclusion_tag("leagues/ratings/_chances.html")
def chances(match: Match) -> dict[str, Any]:
    """For the players who will sit down, substitutes too. Nothing once play has begun."""
    if match.status != Match.Status.READY:
        return {}
    club, rules = match.stage.competition.club, rules_of(match)
    ratings, hands = ClubRatings.of(club), scale_of(rules).hands
    tables = []
    for board in range(match.stage.tables_per_match):
        sitters = lineup(match, board, rules)
        sides = [tuple(sitter.player.pk for sitter in side if sitter.player) for side in sitters]
        if all(sides) and any(ratings.latest.rating(player) for side in sides for player in side):
            names = [" & ".join(sitter.name for sitter in side) for side in sitters]
            percents = [round(100 * p) for p in ratings.forecast.chances(sides, hands=hands)]
            tables.append(list(zip(names, percents, strict=True)))
    return {"club": club, "lagging": ratings.lagging, "tables": tables}


_SHOWN, _LISTED = 8, 50


class Directory:
    """Turns the numbers that statistics know players by into links."""

    def __init__(self, club: Club) -> None:
        self._club, self._names = club, player_names(club)
        self._links: dict[int, SafeString] = {}

    def links(self, players: Iterable[int]) -> SafeString:
        return mark_safe(" &amp; ".join(self._link(pk) for pk in players if pk in self._names))

    def _link(self, player: int) -> SafeString:
        if player not in self._links:
            address = reverse("player", args=[self._club.slug, player])
            self._links[player] = format_html('<a href="{}">{}</a>', address, self._names[player])
        return self._links[player]


@register.inclusion_tag("leagues/ratings/statistics/_career.html")
def player_statistics(player: Player) -> dict[str, Any]:
    return _career(player.club, career_of_player(player))


@register.inclusion_tag("leagues/ratings/statistics/_career.html")
def pair_statistics(pair: Partnership) -> dict[str, Any]:
    return _career(pair.club, career_of_pair(pair))


def _career(club: Club, career: Career) -> dict[str, Any]:
    best = career.best_partner
    return {
        "career": career,
        "directory": Directory(club),
        "best_partner": best and (best, career.partners[best]),
    }


@register.inclusion_tag("leagues/ratings/statistics/_records.html")
def record_table(
    title: str, records: Mapping[tuple[int, ...], Record], directory: Directory
) -> dict[str, Any]:
    rows = [(directory.links(side), record) for side, record in list(records.items())[:_LISTED]]
    tables = [table for table in (rows[:_SHOWN], rows[_SHOWN:]) if table]
    return {"title": title, "tables": tables, "unlisted": len(records) - len(rows)}


@register.filter
def linked(players: int | Iterable[int], directory: Directory) -> str:
    return directory.links([players] if isinstance(players, int) else players) or "a team"


@register.filter
def score_of(appearance: Appearance) -> str:
    """The game's totals, with that side's first."""
    totals = list(appearance.game.totals)
    totals.insert(0, totals.pop(appearance.side))
    return scoreline(totals)


@register.filter
def percent(rate: Rate) -> str:
    return "–" if rate.percent is None else f"{rate.percent}%"


@register.filter
def bar(percent: int) -> SafeString:
    return format_html(
        '<svg class="bar" aria-hidden="true">'
        '<rect class="track" width="100%" height="100%" rx="3"/>'
        '<rect width="{}%" height="100%" rx="3"/></svg>',
        percent,
    )


@register.filter
def rate_cells(rate: Rate) -> SafeString:
    """A bar, and the figures that it draws. A page has too many for an include to be quick."""
    return format_html(
        '<td class="plot">{}</td><td class="num"><b>{}</b> <small>{} of {}</small></td>',
        bar(rate.percent or 0),
        percent(rate),
        *rate,
    )


@register.filter
def per_hand(rate: Rate) -> str:
    return "–" if rate.mean is None else f"{rate.mean:z.2f}".replace("-", "−")


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


@register.filter
def suit_name(suit: Suit) -> str:
    return f"{SYMBOLS[suit]} {SUITS[suit].capitalize()}"
