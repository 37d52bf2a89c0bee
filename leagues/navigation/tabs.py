"""Which tabs a page has: the players' one row, or the organiser's jobs and the pages of each."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from leagues.models import Club, Competition
from leagues.planning.queries import is_tournament

# The players' tabs, as labels by route name.
_CLUB = {
    "club": "Play",
    "players": "Players",
    "ratings": "Ratings",
    "club-statistics": "Stats",
    "club-rules": "Rules",
}
_COMPETITION = {
    "competition": "Standings",
    "schedule": "Schedule",
    "my-night": "My night",
    "season-statistics": "Stats",
}

# Each job's pages: first those of the competition, then those of the club.
_JOBS: dict[str, tuple[dict[str, str], dict[str, str]]] = {
    "Tonight": (
        {
            "manage": "Desk",
            "absences": "Can’t make it",
            "table-cards": "Table cards",
            "printables": "Print and TV",
        },
        {},
    ),
    "Season": (
        {
            "manage-schedule": "Matches",
            "manage-nights": "Times and places",
            "plan-day": "Plan the day",
            "manage-bracket": "Playoffs",
            "manage-settings": "Settings",
        },
        {},
    ),
    "People": (
        {"manage-entries": "Who plays", "sign-ups": "Sign-ups"},
        {"club-manage": "All players", "substitutes": "Substitutes", "organisers": "Organisers"},
    ),
    "Money": ({"fees": "Money"}, {}),
    "Messages": (
        {"manage-messages": "Notices and reports", "write-to-everyone": "Write to everyone"},
        {"personal-links": "Personal links", "club-mail": "Sent email"},
    ),
    "Club": (
        {},
        {
            "club-competitions": "Competitions",
            "club-settings": "Club details",
            "manage-house-rules": "House rules",
            "club-files": "Import and export",
            "laptop": "This laptop",
            "club-log": "Log",
        },
    ),
}
_IN_A_TOURNAMENT = {"Season": "Event", "Playoffs": "Bracket"}

# Pages whose address does not begin with that of their tab.
_TAB_OF_PAGE = {
    "player": "players",
    "partnership": "players",
    "match": "schedule",
    "live-tables": "schedule",
    "manage-ties": "manage-schedule",
    "about-competition": "manage-settings",
    "personal-link": "personal-links",
    "replace-link": "personal-links",
    "choose-template": "club-competitions",
    "new-competition": "club-competitions",
    "rating-settings": "club-settings",
    "house-rules-add": "manage-house-rules",
    "house-rules-edit": "manage-house-rules",
    "house-rules-delete": "manage-house-rules",
    "competition-files": "club-files",
    "competition-log": "club-log",
}


@dataclass(frozen=True)
class Tab:
    label: str
    url: str
    current: bool


@dataclass(frozen=True)
class Job:
    label: str
    pages: list[Tab]
    # Where to go in another competition to carry on with this job.
    route_elsewhere: str

    @property
    def url(self) -> str:
        return self.pages[0].url

    @property
    def current(self) -> bool:
        return any(page.current for page in self.pages)


def players_tabs(request: HttpRequest, scope: Club | Competition) -> list[Tab]:
    pages = _CLUB if isinstance(scope, Club) else _COMPETITION
    urls = {route: scope.url(route) for route in pages}
    return _tabs(pages, urls, _current_route(request, urls))


def organisers_jobs(request: HttpRequest, club: Club, competition: Competition | None) -> list[Job]:
    """A job with no pages is left out, as some are until the club has a competition."""
    of_the_club = (route for _, pages in _JOBS.values() for route in pages if route != "laptop")
    urls = {route: club.url(route) for route in of_the_club}
    if settings.HALL:
        urls["laptop"] = reverse("laptop")
    if competition:
        urls |= {route: competition.url(route) for route in _routes_of(competition)}
    current, jobs = _current_route(request, urls), []
    for job, (own, clubs) in _JOBS.items():
        labels = {route: label_in(competition, label) for route, label in (own | clubs).items()}
        if pages := _tabs(labels, urls, current):
            jobs.append(Job(label_in(competition, job), pages, next(iter(own), "manage")))
    return jobs


def label_in(competition: Competition | None, label: str) -> str:
    if competition and is_tournament(competition):
        return _IN_A_TOURNAMENT.get(label, label)
    return label


def route_of(request: HttpRequest) -> str:
    return (request.resolver_match and request.resolver_match.url_name) or ""


def _routes_of(competition: Competition) -> Iterable[str]:
    """Only a tournament plans its day, and only fixed sides can have playoffs."""
    handlers = [stage.handler for stage in competition.stages.all()]
    wanted = {
        "plan-day": is_tournament(competition),
        "manage-bracket": any(each.is_bracket for each in handlers) or handlers[-1].fixed_opponents,
    }
    return (route for pages, _ in _JOBS.values() for route in pages if wanted.get(route, True))


def _current_route(request: HttpRequest, urls: dict[str, str]) -> str:
    above = (route for route, url in urls.items() if request.path.startswith(url))
    nearest = max(above, key=lambda route: len(urls[route]), default="")
    return _TAB_OF_PAGE.get(route_of(request), nearest)


def _tabs(labels: dict[str, str], urls: dict[str, str], current: str) -> list[Tab]:
    return [
        Tab(label, urls[route], route == current)
        for route, label in labels.items()
        if route in urls
    ]
