"""Results with no score, from the slips grid to the pad."""

from playwright.sync_api import expect

from tests.cast import FIRST_NIGHT, scheduled, start


def test_a_w_on_a_slip_is_a_whole_result(desktop, site, sign_in, owner, club):
    league = scheduled(start(club, games=3))
    sign_in(desktop, owner)
    desktop.goto(f"{site.url}{league.url('slips')}?night={FIRST_NIGHT}")
    expect(desktop.get_by_label("Table number")).to_be_focused()

    desktop.keyboard.type("1\nw\n")

    expect(desktop.locator("#progress")).to_contain_text("Saved. Won by Ann & Cal.")
    desktop.goto(f"{site.url}{league.games.order_by('pk').first().game.get_scoring_url()}")
    expect(desktop.get_by_text("No score was recorded.")).to_be_visible()
    expect(desktop.locator(".totals .total")).to_have_text(["–", "–"])
