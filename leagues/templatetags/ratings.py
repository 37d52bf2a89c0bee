"""Ratings, as sections for the pages of a player, a pair and a match."""

from typing import Any

from django import template

from leagues.models import Match, Partnership, Player
from leagues.ranking.ratings.scales import scale_of
from leagues.services.figures.ladders import ClubRatings
from leagues.services.match.lineups import lineup, rules_of
from leagues.statistics.charts import history_chart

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
