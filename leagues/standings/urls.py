from django.urls import path

from leagues.standings import api, ties_api, views

competition = [
    path("", views.standings, name="competition"),
    path("cross-table/", views.cross_table, name="cross-table"),
    path("by-night/", views.by_night, name="by-night"),
    path("manage/ties/", views.ties, name="manage-ties"),
]

competition_api = [
    path("standings/", api.StandingsView.as_view()),
    path("stages/<int:stage>/ties/", ties_api.Ties.as_view()),
]
