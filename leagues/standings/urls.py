from django.urls import path

from leagues.standings import views

competition = [
    path("", views.standings, name="competition"),
    path("cross-table/", views.cross_table, name="cross-table"),
    path("by-night/", views.by_night, name="by-night"),
    path("manage/ties/", views.ties, name="manage-ties"),
]
