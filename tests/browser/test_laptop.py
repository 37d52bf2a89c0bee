"""A laptop's own pages, as its organiser meets them."""

import pytest
from django.db import connection
from playwright.sync_api import expect

from pitchleague.accounts.at_laptop import opening_path
from pitchleague.plumbing.copies import copy_database
from pitchleague.plumbing.hall import Visitors
from tests.leagues.laptop.scenes import become_a_laptop, join_networks


@pytest.mark.drill
@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has these copies.")
def test_from_a_forgotten_password_to_an_earlier_copy(
    site, new_page, club, axe, settings, tmp_path, monkeypatch
):
    def arrive_at(heading):
        expect(page.get_by_role("heading", name=heading).first).to_be_visible()
        assert axe(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 320

    become_a_laptop(settings, monkeypatch, tmp_path)
    copy_database("daily")
    page = new_page({"width": 320, "height": 640}, base_url=site.secure_url)
    page.goto("/account/forgotten/")
    arrive_at("Do this at the laptop")

    page.goto(opening_path())
    page.goto("/account/forgotten/")
    arrive_at("Reset your password")
    page.get_by_label("olive@example.org").check()
    page.get_by_label("New password").fill("left-bower-2027")
    page.get_by_role("button", name="Change my password").click()
    expect(page.get_by_text("You are signed in as")).to_be_visible()

    page.goto("/laptop/poster/")
    arrive_at("Elks on your phone")
    join_networks(monkeypatch, {"wlan0": "192.168.1.6"})
    page.goto("/laptop/")
    arrive_at("The address has changed")
    Visitors().see("192.168.1.20").result()
    expect(page.get_by_text("1 phone reached it")).to_be_visible()

    page.get_by_role("link", name="See the safety copies").click()
    arrive_at("safety copies")
    page.get_by_role("link", name="Go back to this copy").click()
    arrive_at("Go back to")
    page.get_by_role("button", name="Go back to this copy").click()
    expect(page.get_by_text("Everything is as it was")).to_be_visible()
