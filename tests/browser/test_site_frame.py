import pytest
from playwright.sync_api import expect


def test_a_wrong_address_gets_a_styled_accessible_page(phone, axe):
    response = phone.goto("/no-such-page/")

    assert response.status == 404
    expect(phone.get_by_role("heading")).to_have_text("No such page")
    assert phone.evaluate("document.styleSheets[0].cssRules.length") > 0
    assert axe(phone) == []


def test_pages_open_as_they_would_in_a_hall(phone):
    phone.goto("/no-such-page/")

    assert phone.evaluate("isSecureContext") is False


def test_the_policy_stops_an_inline_script(phone, browser_errors):
    phone.goto("/no-such-page/")

    with phone.expect_console_message():
        phone.evaluate("""() => {
            const script = document.createElement("script");
            script.text = "window.ran = true";
            document.body.append(script);
        }""")

    assert phone.evaluate("window.ran") is None
    assert "Content Security Policy" in browser_errors.pop()


@pytest.mark.drill
def test_the_api_docs_work_offline_under_the_policy(desktop):
    desktop.goto("/api/v1/docs/")

    expect(desktop.get_by_role("heading", name="Pitchleague API")).to_be_visible()
