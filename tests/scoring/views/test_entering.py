"""What a browser gets for a key."""

import json
import re

from django.test import Client

from scoring.models import Game


def browser():
    return Client(headers={"Accept": "text/html,*/*;q=0.8"})


def state_in(page):
    return json.loads(re.search(r'<script id="state"[^>]*>(.*?)</script>', page.text)[1])


def test_a_key_is_answered_with_the_pad_and_its_game_which_nothing_may_keep(game):
    Game.objects.update(sides=[["</script>", "Cal"], ["Bea", "Dov"]])
    phone = browser()

    page = phone.get(game.get_scoring_url())

    state = state_in(page)
    assert (state["snapshot"]["access"], state["snapshot"]["sides"][0][0]) == (
        "manage",
        "</script>",
    )
    assert "no-store" in page["Cache-Control"]
    assert page["Referrer-Policy"] == "strict-origin"
    assert game.key not in page.text
    assert {"phone", "csrftoken"} <= set(page.cookies)
    poll = phone.get(f"/g/{game.pk}/pad/state/", headers={"If-None-Match": state["etag"]})
    assert poll.status_code == 304


def test_a_form_leads_to_the_pad_with_its_game_at_an_address_that_lets_nobody_in(db):
    page = browser().post("/g/new/", {"preset": "four-point"}, follow=True)

    [(address, _)] = page.redirect_chain
    assert state_in(page)["snapshot"]["access"] == "manage"
    assert state_in(browser().get(address))["snapshot"]["access"] == "none"
