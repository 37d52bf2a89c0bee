"""Steps on any page. A click returns before the next page has its styles and scripts."""


def press(page, name):
    button, link = (page.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
    button.or_(link).click()
    page.wait_for_load_state()


def poll(page):
    """Skips the wait for a live page's next poll."""
    page.evaluate("dispatchEvent(new Event('online'))")


def fits(page):
    """Whether it needs no sideways scrolling."""
    page.wait_for_load_state()
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
