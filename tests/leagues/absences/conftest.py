import pytest

from tests.cast import scheduled, start
from tests.leagues.absences.scenes import EVE, list_substitutes


@pytest.fixture
def league(club, set_day):
    set_day(EVE)
    list_substitutes(club)
    return scheduled(start(club))
