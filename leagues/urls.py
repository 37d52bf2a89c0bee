"""Gathers the features' routes. An organiser's page has `/manage/` in its path.

A feature's `urls.py` may list `site`, `club` and `competition` routes for pages, and `site_api`,
`club_api` and `competition_api` for the API.
"""

from django.urls import URLPattern, URLResolver, include, path

from leagues.absences import urls as absences
from leagues.backups import urls as backups
from leagues.clubs import urls as clubs
from leagues.competitions import urls as competitions
from leagues.fees import urls as fees
from leagues.files import urls as files
from leagues.knockouts import urls as knockouts
from leagues.laptop import urls as laptop
from leagues.mail import urls as mail
from leagues.matches import urls as matches
from leagues.navigation import urls as navigation
from leagues.nights import urls as nights
from leagues.notices import urls as notices
from leagues.planning import urls as planning
from leagues.public import urls as public
from leagues.race import urls as race
from leagues.ratings import urls as ratings
from leagues.sign_ups import urls as sign_ups
from leagues.standings import urls as standings

# The public pages come first, since nearly every request is a phone asking for one of them.
_FEATURES = (
    standings,
    public,
    matches,
    nights,
    clubs,
    mail,
    absences,
    competitions,
    sign_ups,
    knockouts,
    race,
    planning,
    ratings,
    notices,
    fees,
    files,
    backups,
    navigation,
    laptop,
)


def _routes(scope: str) -> list[URLPattern]:
    return [route for feature in _FEATURES for route in getattr(feature, scope, ())]


urlpatterns = [
    *_routes("site"),
    path("c/<slug:club>/", include(_routes("club"))),
    path("c/<slug:club>/<slug:competition>/", include(_routes("competition"))),
]
api_urlpatterns: list[URLPattern | URLResolver] = [
    *_routes("site_api"),
    path("clubs/<slug:club>/", include(_routes("club_api"))),
    path("clubs/<slug:club>/competitions/<slug:competition>/", include(_routes("competition_api"))),
]
