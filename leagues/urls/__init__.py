"""The league pages' addresses, in one module for each area.

An organiser's page has `/manage/` in its path. Each module may list routes under a club, under
a competition, and elsewhere on the site.
"""

from django.urls import include, path

from leagues.urls import fees, files, night, public, ratings, rules, setup, table_cards, tournaments

_AREAS = (setup, night, public, rules, tournaments, table_cards, ratings, files, fees)

urlpatterns = [
    *(route for area in _AREAS for route in getattr(area, "site", ())),
    *(path("c/<slug:club>/", include(getattr(area, "club", []))) for area in _AREAS),
    *(
        path("c/<slug:club>/<slug:competition>/", include(getattr(area, "competition", [])))
        for area in _AREAS
    ),
]
