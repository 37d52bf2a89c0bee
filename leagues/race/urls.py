from django.urls import path

from leagues.race import api, views

competition = [path("manage/settings/race/", views.manage, name="manage-race")]

competition_api = [
    path("outlook/", api.OutlookView.as_view()),
    path("race/", api.Race.as_view()),
]
