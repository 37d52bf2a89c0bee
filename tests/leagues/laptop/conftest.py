from functools import partial

import pytest

from tests.leagues.laptop.scenes import become_a_laptop, join_networks, sit_at_the_laptop


@pytest.fixture
def join(settings, tmp_path, monkeypatch):
    """Makes the site a laptop on the wifi. `join({adapter's name: address})` moves it."""
    become_a_laptop(settings, monkeypatch, tmp_path)
    return partial(join_networks, monkeypatch)


@pytest.fixture
def browser(join, client, db):
    """The one that `start` opens. It is `desk` too, in a test that has both."""
    sit_at_the_laptop(client)
    return client
