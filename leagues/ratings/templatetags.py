"""Ratings and statistics as sections of other pages, and the filters that format their figures."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from leagues.matches.services.lineups import lineup
from leagues.models import Club, Match, Partnership, Player
from leagues.ranking.ratings.games import scale_of
from leagues.ranking.wording import figure, scoreline
from leagues.ratings.queries import ClubRatings, career_of_pair, career_of_player, player_names
from leagues.ratings.statistics.charts import MOST_POINTS, Point, history_chart
from leagues.ratings.statistics.games import Appearance, Record
from leagues.ratings.statistics.hands import Rate
from leagues.standings.table import form_letters
from scoring.engine.cards import SUITS, SYMBOLS, Suit

register = template.Library()
register.filter(form_letters)
register.filter(scoreline)

_RECORDS_SHOWN, _RECORDS_LISTED = 8, 50
_LINK = '<a href="{}">{}</a>'


@register.inclusion_tag("leagues/ratings/_player.html")
def player_rating(player: Player) -> dict[str, Any]:
    ratings = ClubRatings(player.club)
    sole_partner = ratings.sole_partners.get(player.pk)
    return {
        "club": player.club,
        "player": player,
        "lagging": ratings.lagging,
        "rating": ratings.latest.rating(player.pk),
        "sole_partner": sole_partner and player.club.players.filter(pk=sole_partner).first(),
        "chart": history_chart(ratings.history(player, MOST_POINTS)),
    }


@register.inclusion_tag("leagues/ratings/_pair.html")
def pair_rating(pair: Partnership) -> dict[str, Any]:
    ratings = ClubRatings(pair.club)
    rating = ratings.pairs.rating(pair.first_id, pair.second_id)
    return {"club": pair.club, "lagging": ratings.lagging, "rating": rating}


@register.inclusion_tag("leagues/ratings/_chances.html")
def chances(match: Match) -> dict[str, Any]:
    """For the players who will sit down, substitutes too. Nothing once play has begun."""
    if match.status != Match.Status.READY:
        return {}
    club, rules = match.stage.competition.club, match.rule_set
    ratings, hands = ClubRatings(club), scale_of(rules).hands
    tables = []
    for board in range(match.stage.tables_per_match):
        sitters = lineup(match, board, rules)
        sides = [tuple(sitter.player.pk for sitter in side if sitter.player) for side in sitters]
        if all(sides) and any(ratings.latest.rating(player) for side in sides for player in side):
            names = [" & ".join(sitter.name for sitter in side) for side in sitters]
            percents = [round(100 * p) for p in ratings.forecast.chances(sides, hands=hands)]
            tables.append(list(zip(names, percents, strict=True)))
    return {"club": club, "lagging": ratings.lagging, "tables": tables}


class PlayerLinks:
    """Links to players' pages, by id. Each is built once, since a page repeats them often."""

    def __init__(self, club: Club) -> None:
        self._names = names = player_names(club)
        pages = club.url("player", 0).removesuffix("0/")  # Reversing each address is slow.
        self._link = cache(lambda pk: format_html(_LINK, f"{pages}{pk}/", names[pk]))

    def to(self, players: Iterable[int]) -> SafeString:
        return SafeString(" &amp; ".join(self._link(pk) for pk in players if pk in self._names))


@register.inclusion_tag("leagues/ratings/statistics/_career.html")
def player_statistics(player: Player) -> dict[str, Any]:
    return {"player": player, "career": career_of_player(player), "links": PlayerLinks(player.club)}


@register.inclusion_tag("leagues/ratings/statistics/_career.html")
def pair_statistics(pair: Partnership) -> dict[str, Any]:
    return {"pair": pair, "career": career_of_pair(pair), "links": PlayerLinks(pair.club)}


@register.inclusion_tag("leagues/ratings/statistics/_records.html")
def record_table(
    title: str, records: Mapping[tuple[int, ...], Record], links: PlayerLinks
) -> dict[str, Any]:
    rows = [_record_row(links.to(side), records[side]) for side in list(records)[:_RECORDS_LISTED]]
    tables = [table for table in (rows[:_RECORDS_SHOWN], rows[_RECORDS_SHOWN:]) if table]
    return {"title": title, "tables": tables, "unlisted": len(records) - len(rows)}


def _record_row(who: SafeString, record: Record) -> SafeString:
    """A page has up to a hundred, which a template writes several times slower."""
    return SafeString(
        f'<tr><th scope="row">{who}</th>{rate_cells(record.wins)}'
        f'<td class="num">{record.lost:d}</td></tr>'
    )


@register.filter
def history_row(point: Point) -> SafeString:
    """Written here for the same reason as `_record_row`."""
    day, rating = point
    likely = "" if rating.low is None else f"{rating.low:d}–{rating.high:d}"
    return SafeString(
        f'<tr><td>{day:%b} {day.day}, {day.year}</td><td class="num">{rating.value:d}</td>'
        f'<td class="num">{likely}</td><td class="num desktop-only">{rating.games:d}</td></tr>'
    )


@register.filter
def linked(players: int | Iterable[int], links: PlayerLinks) -> str:
    return links.to([players] if isinstance(players, int) else players) or "a team"


@register.filter
def score_of(appearance: Appearance) -> str:
    """The game's totals, with that side's first."""
    totals = list(appearance.game.totals)
    own = totals.pop(appearance.side)
    return scoreline([own, *totals])


@register.filter
def percent(rate: Rate) -> str:
    return "–" if rate.percent is None else f"{rate.percent}%"


@register.filter
def bar(percent: int) -> SafeString:
    return SafeString(
        '<svg class="bar" aria-hidden="true">'
        '<rect class="track" width="100%" height="100%" rx="3"/>'
        f'<rect width="{percent:d}%" height="100%" rx="3"/></svg>'
    )


@register.filter
def rate_cells(rate: Rate) -> SafeString:
    """A bar, and the figures that it draws. A page has too many to include, or to escape."""
    return SafeString(
        f'<td class="plot">{bar(rate.percent or 0)}</td><td class="num"><b>{percent(rate)}</b> '
        f"<small>{rate.total:d} of {rate.out_of:d}</small></td>"
    )


@register.filter
def per_hand(rate: Rate) -> str:
    return "–" if rate.mean is None else f"{rate.mean:z.2f}".replace("-", "−")


@register.filter
def signed(number: int) -> str:
    return figure(number, signed=True)


@register.filter
def suit_name(suit: Suit) -> str:
    return f"{SYMBOLS[suit]} {SUITS[suit].capitalize()}"
