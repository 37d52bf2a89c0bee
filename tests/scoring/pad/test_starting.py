"""A game that the phone started, on its way to the server."""

import json
import subprocess
from itertools import product
from uuid import UUID, uuid4

import pytest

from scoring.engine import Refusal, Scoreboard, resolve_rules
from scoring.models import Game
from tests.requirements import ROOT, require_node
from tests.scoring.pad.phones import agreed_sheet, hand

HANDS = [hand("Ann", 2), hand("Bea", 3)]


@pytest.fixture
def phone(a):
    """It has two hands of a game that the server has not heard of."""
    snapshot = a.client.get(f"/g/{a.game.pk}/pad/state/").json()
    text = uuid4().hex
    a.game = Game(pk=UUID(f"{text[:12]}8{text[13:]}"))
    snapshot["id"] = str(a.game.pk)
    a.run("store", {"id": snapshot["id"], "snapshot": snapshot, "start": {"key": "a" * 32}})
    return a.reload(new_tab=True).enter(*HANDS)


def test_a_lost_answer_doubles_nothing(phone):
    phone.carry = lambda request, deliver: deliver() and None
    phone.sync()
    phone.carry = lambda request, deliver: deliver()

    assert agreed_sheet(phone) == HANDS
    assert Game.objects.count() == 2


def test_a_refusal_keeps_the_hands_and_shows_nothing_of_the_game_that_has_the_id(phone, game):
    game.pk, game.sides = phone.game.pk, [["Eve", "Gus"], ["Fay", "Hal"]]
    game.save()

    phone.sync()

    assert "2 lines on this phone could not be sent" in phone.text
    assert (phone.sheet, game.hands.count()) == (HANDS, 0)
    game.delete()
    assert agreed_sheet(phone) == HANDS


def test_a_phone_that_has_lost_its_cookie_gets_back_in(phone):
    phone.sync().enter(HANDS[0])
    del phone.client.cookies["phone"]

    assert agreed_sheet(phone) == [*HANDS, HANDS[0]]


def test_the_phone_accepts_the_same_tables_as_the_engine():
    sizes = [[size] * sides for size, sides in product(range(1, 5), range(1, 11))] + [[1, 2]]
    tables = [[[f"{n} {m}" for m in range(size)] for n, size in enumerate(each)] for each in sizes]
    names = ["", "Ann", "a\tb", "\ud800", "é" * 100, "🂡" * 100, "x" * 101]
    tables += [[["Ann"], ["Bea"], [name]] for name in names]
    cases = list(product(["four-point", "call-partner"], tables))
    sent = [[{"partners": resolve_rules(preset).partners}, sides] for preset, sides in cases]
    script = f"""globalThis.addEventListener = () => {{}};
      const {{ problemWith }} = await import("./starting.js");
      console.log(JSON.stringify({json.dumps(sent)}.map((each) => !problemWith(...each))));"""

    said = subprocess.check_output(
        [require_node(), "--input-type=module"],
        input=script.encode(),
        cwd=ROOT / "scoring/static/scoring/pad",
    )

    def is_accepted(preset, sides):
        try:
            return bool(Scoreboard.start(resolve_rules(preset), sides))
        except Refusal:
            return False

    assert json.loads(said) == [is_accepted(*case) for case in cases]
