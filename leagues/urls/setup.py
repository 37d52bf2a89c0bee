"""Setting up a club and its competitions."""

from django.urls import path

from leagues.views import clubs

club = [
    path("", clubs.club, name="club"),
]
