from django.urls import path

from leagues.ratings import api, views

club = [
    path("ratings/", views.ladder, {"kind": "Player"}, name="ratings"),
    path("ratings/pairs/", views.ladder, {"kind": "Pair"}, name="pair-ratings"),
    path("ratings/partners/", views.even_partnerships, name="even-partnerships"),
    path("ratings/explained/", views.explanation, name="ratings-explained"),
    path("manage/ratings/", views.rating_settings, name="rating-settings"),
    path("statistics/", views.club_statistics, name="club-statistics"),
]

competition = [
    path("statistics/", views.season_statistics, name="season-statistics"),
    path("statistics/<date:night>/", views.recap, name="recap"),
]

club_api = [
    path("ratings/", api.PlayerLadder.as_view()),
    path("ratings/spread/", api.Spread.as_view()),
    path("ratings/pairs/", api.PairLadder.as_view()),
    path("ratings/<int:player>/", api.RatingHistory.as_view()),
]
