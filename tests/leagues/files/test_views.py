import html
import re
from datetime import timedelta
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from leagues.core.spreadsheets import Sheet, to_xlsx
from leagues.files.exports.downloads import SAMPLES
from leagues.models import Import, Upload
from leagues.tasks import sweep
from tests.leagues.files.services.scenes import load, new, table

FILES = "/c/elks/manage/files/"
GAME = "side 1,score 1,side 2,score 2\nAnn & Cal,11,Bea & Dov,7"


def send(desk, **fields):
    return desk.post(FILES, {"kind": "results", "into": "winter", **fields}, follow=True)


def answer(desk, page, **fields):
    return desk.post(page.wsgi_request.get_full_path(), fields, follow=True)


def test_a_paste_is_previewed_then_saved_once(desk, league):
    page = send(desk, text=GAME)
    digest = page.context["report"].digest
    assert not Import.objects.exists()

    first, second = (answer(desk, page, previewed=digest) for _ in range(2))

    assert "Imported pasted text: 1 scheduled game filled in." in first.text
    assert "has been imported" in second.text
    assert (Import.objects.count(), Upload.objects.count()) == (1, 0)


def test_an_answer_that_was_not_previewed_is_previewed_first(desk, league):
    page = send(desk, text=GAME)

    again = answer(desk, page, previewed=page.context["report"].digest, night="2026-05-05")

    assert "the preview has changed" in again.text
    assert "2026-05-05 · Ann &amp; Cal v" in again.text
    assert not Import.objects.exists()


def test_saying_who_someone_is_takes_one_press_of_import(desk, league):
    page = send(desk, text=GAME.replace("Ann &", "Anne &"))
    who = {"name": "Anne", "shown_same": "", "same": "Ann"}
    assert 'name="previewed"' in page.text

    saved = answer(desk, page, previewed=page.context["report"].digest, **who)

    assert "Imported pasted text: 1 scheduled game filled in." in saved.text


def test_a_sheet_that_has_lost_a_row_is_not_said_to_be_all_there(desk, league):
    both = send(desk, text=f"{GAME}\nEve & Fay,11,Gus & Hal,2")
    answer(desk, both, previewed=both.context["report"].digest)

    page = send(desk, text=GAME)

    assert "results that the sheet no longer has" in page.text
    assert "already has everything" not in page.text


def test_choosing_another_sheet_forgets_the_first_ones_columns(desk, league):
    book = to_xlsx(*(Sheet(year, ("team", "1", "2"), [("Ann & Cal", 5, 6)]) for year in "AB"))
    page = send(desk, file=SimpleUploadedFile("old.xlsx", book))
    assert "Several sheets look right" in page.text

    report = answer(desk, page, shown="A", sheet="B", **{"column-1": ""}).context["report"]

    assert (report.reading.tab.name, report.objections, report.changes) == ("B", [], 2)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Choose a file or paste"),
        ({"text": GAME, "into": ""}, "Results belong to a competition"),
        ({"text": GAME, "into": "+"}, "Give the new competition a name"),
        ({"text": "%PDF-1.7"}, "not a spreadsheet"),
        ({"text": "x" * (10 * 2**20 + 1)}, "larger than 10 MB"),
    ],
    ids=range(5),
)
def test_what_cannot_be_previewed_says_why(desk, league, fields, cause):
    assert cause in send(desk, **fields).text


def test_another_clubs_owner_cannot_reach_an_upload_through_their_own(desk, league, outsider):
    address = send(desk, text=GAME).wsgi_request.path.replace("elks", "elsewhere")
    desk.force_login(outsider, "django.contrib.auth.backends.ModelBackend")

    page = desk.get(address, {"kind": "roster"}, follow=True)

    assert "no longer here" in page.text
    assert "Ann" not in page.text


def test_the_sweep_discards_yesterdays_uploads(desk, league):
    send(desk, text=GAME)
    send(desk, text=GAME + "\n")
    old = Upload.objects.filter(pk=Upload.objects.first().pk)
    old.update(created_at=timezone.now() - timedelta(hours=25))

    sweep()

    assert (old.count(), Upload.objects.count()) == (0, 1)


@pytest.mark.parametrize("address", [FILES, "/c/elks/winter/manage/files/"])
def test_every_export_that_is_offered_downloads(desk, league, address):
    offered = [url for _, urls in desk.get(address).context["exports"] for url in urls.values()]

    assert len(offered) >= 6
    for url in [*offered, "/samples/games.csv"]:
        assert desk.get(url)["Content-Disposition"].endswith(f'{url.rpartition("/")[2]}"')


@pytest.mark.drill
@pytest.mark.parametrize("sample", ["games", "weekly-totals"])
@pytest.mark.parametrize("into", ["new", "league"])
def test_every_page_opens_after_an_import(desk, league, into, sample):
    batch = load(league if into == "league" else new(league.club), to_xlsx(SAMPLES[sample]))
    waiting, seen = [batch.competition.get_absolute_url()], set()

    while waiting:
        page = desk.get(address := waiting.pop(), follow=True)
        assert page.status_code == 200, address
        for link in re.findall(r'href="(/c/elks/[^"#]*)', page.getvalue().decode("latin-1")):
            if (kind := re.sub(r"\d\d+|[3-9]", "", link)) not in seen:
                seen.add(kind)
                waiting.append(html.unescape(link))

    assert len(seen) > 40


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("Date,Team,Score\n2026-01-06,Aces,11\n2026-01-06,Kings,12", "rows", "games"),
        ("Home,Away,Winner,Score\nAces,Kings,Kings,12-11", "first_score", "winner"),
    ],
)
def test_the_page_the_api_and_the_command_ask_what_a_sheet_leaves_open(
    desk, api_as, owner, club, tmp_path, text, name, value
):
    page = send(desk, text=text, into="+", name="Spring")
    assert f'name="{name}" value="{value}"' in page.text
    assert answer(desk, page, **{name: value}).context["report"].objections == []

    sent = {"kind": "results", "competition": "summer", "text": text}
    post = partial(api_as(owner).post, "/api/v1/clubs/elks/imports/", format="json")
    assert len(post(sent).json()["error"]["objections"]) == 1
    assert post(sent | {name: value}).status_code == 201
    assert post(sent).json()["summary"] == "1 result already there"

    (file := tmp_path / "sheet.csv").write_text(text)
    command, option = ["import", "results", file, "--club=elks"], f"--{name.replace('_', '-')}"
    with pytest.raises(CommandError, match=f"Use {option} {value}"):
        call_command(*command)
    call_command(*command, option, value)
    for competition in club.competitions.all():
        assert table(competition, "won", "points_for") == [("Kings", 1, 12), ("Aces", 0, 11)]
