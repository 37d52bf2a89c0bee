"""Ratings, statistics and recaps."""

from django.urls import path

from leagues.urls import converters  # noqa: F401
from leagues.views import ratings, statistics

club = [
    path("ratings/", ratings.player_ladder, name="ratings"),
    path("ratings/pairs/", ratings.pair_ladder, name="pair-ratings"),
    path("ratings/partners/", ratings.even_partnerships, name="even-partnerships"),
    path("ratings/explained/", ratings.explanation, name="ratings-explained"),
    path("manage/ratings/", ratings.rating_settings, name="rating-settings"),
    path("statistics/", statistics.club_statistics, name="club-statistics"),
]
competition = [
    path("statistics/", statistics.season_statistics, name="season-statistics"),
    path("statistics/<date:night>/", statistics.recap, name="recap"),
]
