"""A live server and the system's Chromium and WebKit.

Pages open under a name that is mapped to loopback. Like a laptop in a hall, and unlike
127.0.0.1, that is not a secure origin. A script error or a CSP violation fails the test.
"""

import os
import socket
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import pytest
from django.conf import settings
from django.test import Client
from django.test.testcases import LiveServerThread
from playwright.sync_api import expect, sync_playwright

from tests.browser.devices import ChromiumDevice, WebKitDevice
from tests.browser.pad import NO_SHIELDS
from tests.browser.webkit import Display, webkit_session
from tests.requirements import require_chromium, require_package

HALL_HOST = "hall.test"
PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 30_000
AXE_STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# Only the colours change in the dark.
AXE_COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# Describing every element that passes, and sending that back, would cost more than the checks.
AXE_VIOLATIONS = """async (runOnly) =>
  (await axe.run({ runOnly, preload: false, resultTypes: ["violations"] })).violations"""

expect.set_options(timeout=PATIENCE_MS)


@dataclass(frozen=True)
class Site:
    url: str
    secure_url: str


class Gate:
    """Lets requests in only during a test, so that none runs while the tables are emptied."""

    def __init__(self):
        self._changed, self._is_open, self._inside = threading.Condition(), False, 0

    def before(self, application):
        def guarded(environ, start_response):
            with self._changed:
                if not self._is_open:
                    start_response("503 Between tests", [])
                    return []
                self._inside += 1
            try:
                return application(environ, start_response)
            finally:
                with self._changed:
                    self._inside -= 1
                    self._changed.notify_all()

        return guarded

    @contextmanager
    def open(self):
        self._is_open = True
        yield
        with self._changed:
            self._is_open = False
            assert self._changed.wait_for(lambda: not self._inside, timeout=90)


_gate = Gate()


@pytest.fixture(scope="session")
def _server_port(django_db_setup):
    # pytest-django's own live server would serve static files in place of WhiteNoise.
    thread = LiveServerThread("127.0.0.1", static_handler=_gate.before)
    thread.daemon = True
    thread.start()
    thread.is_ready.wait()
    if thread.error:
        raise thread.error
    # This server writes an answer in pieces, and the last would wait 40 ms for an acknowledgement.
    thread.httpd.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    yield thread.port
    thread.terminate()


@pytest.fixture
def site(_server_port, transactional_db):
    """The server's address: `url` as in a hall, `secure_url` where service workers run."""
    with _gate.open():
        yield Site(f"http://{HALL_HOST}:{_server_port}", f"http://localhost:{_server_port}")


@pytest.fixture(scope="package")
def browser():
    executable = require_chromium()
    names = f"MAP {HALL_HOST} 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND"
    arguments = [f"--host-resolver-rules={names}", "--no-proxy-server", "--disable-gpu"]
    # Playwright keeps an event loop in this thread, which Django would mistake for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=arguments)
    del os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"]


@pytest.fixture
def browser_errors():
    """What the pages have complained of. A test that expects an error removes it."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def new_page(site, browser, browser_errors):
    """Opens another device, with its own cookies and storage.

    `shields=True` keeps the guard against double taps. Other keywords go to `new_context`.
    """
    contexts = []

    def note_console(message):
        # Refusals and a lost signal are logged by the browser too, and tests cause those.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            browser_errors.append(message.text)

    def note_response(response):
        if response.status == 500 or (response.status == 404 and "/static/" in response.url):
            browser_errors.append(f"{response.status} from {response.url}")

    def open_page(viewport=PHONE, *, shields=False, **options):
        context = browser.new_context(**{"base_url": site.url, "viewport": viewport, **options})
        contexts.append(context)
        if not shields:
            context.add_init_script(NO_SHIELDS)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note_console)
        context.on("response", note_response)
        context.on("weberror", lambda event: browser_errors.append(str(event.error)))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def phone(new_page):
    return new_page(PHONE, has_touch=True)


@pytest.fixture
def desktop(new_page):
    return new_page(DESKTOP)


@pytest.fixture(params=["Chromium", "WebKit"])
def new_device(request, site, browser_errors):
    """Opens another `Device`. The test runs once in each browser."""
    if request.param == "Chromium":
        new_page = request.getfixturevalue("new_page")
        yield lambda viewport=PHONE: ChromiumDevice(new_page(viewport))
        return
    with ExitStack() as running:
        display = running.enter_context(Display())

        def open_webkit(viewport=PHONE):
            driver = running.enter_context(webkit_session(display, viewport))
            # WebKit cannot be told where the hall's name leads.
            device = WebKitDevice(driver, site.secure_url)
            running.callback(lambda: browser_errors.extend(device.errors()))
            return device

        yield open_webkit


@pytest.fixture
def sign_in(site):
    """`sign_in(page, user)` gives the page's device that user's session."""

    def give_session(page, user):
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value}
        page.context.add_cookies([{**cookie, "url": url} for url in (site.url, site.secure_url)])

    return give_session


@pytest.fixture(scope="session")
def axe_source():
    return (require_package("axe-core") / "axe.min.js").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def axe(axe_source):
    """`axe(page)` lists what axe finds wrong with the page as it stands, in light and in dark."""

    def violations(page):
        page.wait_for_load_state()
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe_source)
        found = []
        for scheme, only in (("dark", AXE_COLOUR_RULES), ("light", AXE_STANDARDS)):
            page.emulate_media(color_scheme=scheme)
            found += [
                f"{scheme}: {rule['id']} at {node['target']}: {node['failureSummary']}"
                for rule in page.evaluate(AXE_VIOLATIONS, only)
                for node in rule["nodes"]
            ]
        return found

    return violations
