"""What keeps one run of the tests like the next, on either database."""

import secrets
import sys
from random import Random, SystemRandom
from types import ModuleType

from django.apps import apps
from django.template import Context, Template
from hypothesis import given
from hypothesis import strategies as st

from leagues.core.tonight import tonights_date
from leagues.models import MatchSide
from tests.repeatable import NOON
from tests.services.processes import PORTS, free_port


def test_no_default_ordering_can_tie():
    """Rows of different parents meet in any query across a relation, such as `entry.sides`."""
    orderings = {model._meta.label: model._meta.ordering for model in apps.get_models()}
    ours = ("accounts.", "scoring.", "leagues.")
    last = {name: order[-1] for name, order in orderings.items() if order and name.startswith(ours)}

    assert MatchSide._meta.label in last
    assert {name: field for name, field in last.items() if field not in {"id", "-id"}} == {}


def test_it_is_the_same_day_everywhere(club):
    assert tonights_date(club) == club.created_at.date() == NOON.date()
    assert Template("{% now 'Y-m-d' %}").render(Context()) == "2026-06-10"


def test_secrets_follow_from_the_name_of_the_test(request):
    expected = Random(request.node.nodeid)

    assert secrets.token_bytes(8) == expected.randbytes(8)
    assert SystemRandom().randbytes(8) == expected.randbytes(8)


def test_hypothesis_draws_the_same_whichever_modules_are_loaded(tmp_path, monkeypatch):
    drawn = []

    @given(st.integers(10**6, 10**7))
    def draw(number):
        drawn.append(number)

    draw()
    first, drawn[:] = list(drawn), []
    source = tmp_path / "constants.py"
    source.write_text(f"NUMBERS = {list(range(10**6, 10**6 + 50))}")
    monkeypatch.setitem(sys.modules, "constants", ModuleType("constants"))
    sys.modules["constants"].__file__ = str(source)
    draw()

    assert drawn == first


def test_a_port_is_given_out_once_even_before_anything_listens_on_it():
    first, second = free_port(), free_port()

    assert first != second
    assert {first, second} <= set(PORTS)
