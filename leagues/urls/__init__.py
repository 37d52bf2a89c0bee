"""The league pages' addresses, in one module for each area.

An organiser's page has `/manage/` in its path. Each module may list routes under a club, under
a competition, and elsewhere on the site.
"""

from django.urls import URLPattern, include, path

from leagues.urls import fees, files, night, public, ratings, rules, setup, table_cards, tournaments

# The public pages come first, since nearly every request is a phone asking for one of them.
_AREAS = (public, setup, night, rules, tournaments, table_cards, ratings, files, fees)


def _routes(scope: str) -> list[URLPattern]:
    return [route for area in _AREAS for route in getattr(area, scope, ())]


urlpatterns = [
    *_routes("site"),
    path("c/<slug:club>/", include(_routes("club"))),
    path("c/<slug:club>/<slug:competition>/", include(_routes("competition"))),
]
