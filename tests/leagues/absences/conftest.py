import pytest

from tests.cast import scheduled, start
from tests.leagues.absences.scenes import EVE, list_substitutes
from tests.replaying import build_or_replay


@pytest.fixture
def league(club, clock, set_day):
    set_day(EVE)
    build_or_replay("absences", lambda: (list_substitutes(club), scheduled(start(club))), clock)
    return club.competitions.get(name="Winter")
