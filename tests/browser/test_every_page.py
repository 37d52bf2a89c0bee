"""Opens every page of the site on the narrowest phone."""

import pytest

from tests.every_route import furnish, routes

NARROWEST = {"width": 320, "height": 640}
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.mark.drill
def test_no_page_scrolls_sideways_or_fails_axe(new_page, sign_in, axe, desk, club, owner):
    furnished, page, faults = furnish(club), new_page(NARROWEST), []
    sign_in(page, owner)
    addresses = [furnished.address(route) for route in routes() if not route.startswith("api/")]
    answers = {address: desk.get(address) for address in addresses}
    pages = [
        address
        for address, answer in answers.items()
        if answer.status_code == 200 and answer.getvalue().lower().startswith(b"<!doctype html>")
    ]

    for address in pages:
        page.goto(address)
        faults += [f"{address} {fault}" for fault in axe(page)]
        if overhang := page.evaluate(SIDEWAYS):
            faults.append(f"{address} scrolls {overhang} px sideways")

    assert len(pages) > 80
    assert faults == []
