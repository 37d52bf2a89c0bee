import pytest

from tests.cast import start
from tests.leagues.sign_ups.scenes import opened


@pytest.fixture
def event(club):
    """A knockout for pairs with two places, of which Ann & Cal have one."""
    return opened(start(club, "knockout", ["Ann & Cal"]), places=2)
