"""`make bundle-test`. Pytest runs this file only when it is named."""

import io
import os
import re
import shutil
import signal
import socket
import subprocess
import time
import uuid
from html import unescape

import pypdf
import pytest
import requests
import xlsxwriter

from bundle import build
from tests.bundle.wine import Windows
from tests.services.processes import free_port, wait_until

CLUB = "/api/v1/clubs/elks/"
LEAGUE = f"{CLUB}competitions/winter/"
PAIRS = [["Łucja", "José"], ["Ann", "Cal"], ["Bea", "Dov"], ["Eve", "Fay"]]
ACCOUNT = {"name": "Zoë", "email": "zoe@example.org", "password": "right-bower-1907"}
# Fails if the bundle was trimmed of something that only a rare page imports.
IMPORT_EVERYTHING = """
import importlib, pkgutil
for name in ("pitchleague", "scoring", "leagues"):
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        if "postgres" not in module.name:
            importlib.import_module(module.name)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    windows = Windows(folder)
    yield windows, windows.unzip("Pitch club é")
    shutil.rmtree(folder)  # It is over a gigabyte.


@pytest.fixture
def windows(installed):
    windows, _ = installed
    yield windows
    windows.cut_the_power()
    shutil.rmtree(windows.data_dir, ignore_errors=True)


@pytest.fixture
def folder(installed):
    return installed[1]


class Browser(requests.Session):
    def __init__(self, port):
        super().__init__()
        self.trust_env, self.site = False, f"http://127.0.0.1:{port}"

    def request(self, method, url, **options):
        headers = {"X-CSRFToken": self.cookies.get("csrftoken")}
        url = url if url.startswith(self.site) else self.site + url
        response = super().request(method, url, headers=headers, timeout=300, **options)
        assert response.ok, (url, response.status_code, response.text[:2000])
        return response

    def submit(self, page, **typed):
        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
        return self.post(page.url, data={name: unescape(text) for name, text in hidden} | typed)


def page_opened_by(window, windows, before):
    def has_opened():
        assert "Press any key" not in window.output, window.output
        return windows.opened[before:]

    began = time.monotonic()
    [url] = wait_until(has_opened, "the browser", seconds=600)
    print(f"The browser opened after {time.monotonic() - began:.0f} s")
    return url


def a_workbook_of_players():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write_column(0, 0, ["Name", "Renée"])
    return file.getvalue()


def start_a_league_and_save_a_hand(browser):
    browser.post("/api/v1/clubs/", json={"name": "Elks"})
    entries = [{"players": pair} for pair in PAIRS]
    league = {"name": "Winter", "template": "weekly-league", "entries": entries}
    browser.post(f"{CLUB}competitions/", json=league)
    browser.post(f"{LEAGUE}stages/1/rounds/", json={"date": time.strftime("%Y-%m-%d")})
    browser.post(f"{LEAGUE}stages/1/matches/2/score/", json={"totals": [11, 7]})
    started = browser.post(f"{LEAGUE}stages/1/matches/1/games/", json={})
    game = f"/api/v1/games/{re.search(r'[0-9a-f-]{36}', started.text)[0]}/"
    line = {"bidder": 0, "bid": 3, "taken": [3, 1]}
    browser.post(f"{game}hands/", json={"id": str(uuid.uuid4()), "after": None, "line": line})
    return game


def use_every_process(browser):
    """The documents' process, the workbook reader, and the background thread with NumPy."""
    cards = browser.get("/c/elks/winter/manage/cards/print.pdf").content
    assert "Winter" in pypdf.PdfReader(io.BytesIO(cards)).pages[0].extract_text()
    workbook = {"file": ("players.xlsx", a_workbook_of_players())}
    browser.post(f"{CLUB}imports/", files=workbook, data={"kind": "roster"})
    assert "Renée" in browser.get(f"{CLUB}exports/roster.csv").content.decode()
    wait_until(lambda: "Ann" in browser.get(f"{CLUB}ratings/").text, "ratings", seconds=300)
    assert browser.get(f"{CLUB}backup/").content.startswith(b"PK")
    for path in ("/api/v1/schema/", "/api/v1/docs/", "/help/", "/laptop/", "/start/"):
        for static_file in re.findall(r'"(/static/[^"]+)"', browser.get(path).text):
            browser.get(static_file)
    assert browser.get("/healthz").json()["status"] == "ok"


def preview_a_large_import(browser):
    """Above a megabyte, the body is passed in a file, and the import gets a process of its own."""
    rows = "".join(f"Player {number},{'x' * 400}\n" for number in range(3000))
    file, fields = ("players.csv", f"Name,Colour\n{rows}"), {"kind": "roster", "dry_run": "true"}
    assert "digest" in browser.post(f"{CLUB}imports/", files={"file": file}, data=fields).json()


def test_a_first_night_and_the_next_from_another_copy(windows, folder):
    port = free_port()
    browser, before = Browser(port), len(windows.opened)
    with windows.double_click(folder, "--port", port) as first:
        page = browser.get(page_opened_by(first, windows, before))
        assert "Make the first account" in page.text
        browser.submit(page, **ACCOUNT)
        game = start_a_league_and_save_a_hand(browser)
        use_every_process(browser)

        with windows.double_click(folder) as second:
            assert "Winter" in browser.get(page_opened_by(second, windows, before + 1)).text
            assert second.popen.wait(timeout=120) == 0
            assert "already running" in second.output

        first.signal(signal.SIGINT)
        windows.wait_until_nothing_runs()
        assert "Traceback" not in first.output
    [copy] = windows.data_dir.glob("copies/stopped-*")

    with windows.double_click(windows.unzip("Nouvelle année")) as next_week:
        assert "Winter" in browser.get(page_opened_by(next_week, windows, before + 2)).text
        assert browser.get(game).json()["totals"] == [3, 1]
        preview_a_large_import(browser)
        page = browser.submit(browser.get(f"/laptop/copies/{copy.stem}/"))
        assert list(windows.data_dir.glob("copies/before-restore-*")), page.text
        assert browser.get(game).json()["totals"] == [3, 1]

        os.kill(next_week.first_python(), signal.SIGKILL)
        windows.wait_until_nothing_runs()  # None of its other processes is left.


def test_a_busy_port_gets_a_sentence(windows, folder):
    port = free_port()
    with (
        socket.create_server(("127.0.0.1", port)),
        windows.double_click(folder, "--port", port) as window,
    ):
        assert window.stays_open_saying(f"Another program is using port {port}")


def test_a_folder_that_cannot_be_made_gets_a_sentence(windows, folder):
    windows.data_dir.touch()
    try:
        with windows.double_click(folder, "--port", free_port()) as window:
            assert window.stays_open_saying("cannot save in the folder")
    finally:
        windows.data_dir.unlink()


def test_a_double_click_inside_the_zip_gets_a_sentence(windows):
    with windows.double_click(windows.unzip("Temp1_zip", only=build.LAUNCHER)) as window:
        assert window.stays_open_saying("must be unzipped first")


def test_every_module_can_be_imported(windows, folder):

    python = folder / "program" / "python.exe"
    shell = ("-m", "pitchleague", "shell", "--no-imports", "--command", IMPORT_EVERYTHING)
    done = subprocess.run(
        [windows.wine, python, *shell], env=windows.environment, input=b"", capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
