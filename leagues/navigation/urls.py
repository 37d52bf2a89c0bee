from django.urls import path

from leagues.navigation import views

site = [
    path("start/", views.start, name="start"),
    path("clubs/", views.your_clubs, name="your-clubs"),
]

club = [
    path("manage/start/", views.start_in_club, name="club-start"),
    path("manage/competitions/", views.competitions, name="club-competitions"),
]
