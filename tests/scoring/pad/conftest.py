from contextlib import closing

import pytest

from tests.scoring.pad.phones import Phone


@pytest.fixture(scope="module")
def handsets():
    with closing(Phone()) as first, closing(Phone()) as second:
        yield first, second


@pytest.fixture
def a(handsets, game):
    return handsets[0].join(game)


@pytest.fixture
def b(handsets, game, a):
    return handsets[1].join(game)
