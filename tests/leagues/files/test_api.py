import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from leagues.models import Import

IMPORTS = "/api/v1/clubs/elks/imports/"
GAME = "side 1,score 1,side 2,score 2\nAnn & Cal,{},Bea & Dov,7"


def test_a_dry_run_then_the_import_then_its_undoing(api_as, owner, club):
    api = api_as(owner)
    sent = {"kind": "results", "competition": "summer", "text": GAME.format(11)}

    dry = api.post(IMPORTS, sent | {"dry_run": True}, format="json").json()
    assert (dry["saved"], dry["columns"]["B"], dry["rows"][0]["effect"]) == (
        None,
        "score 1",
        "added",
    )
    assert api.post(IMPORTS, sent | {"previewed": "other"}, format="json").status_code == 409
    saved = api.post(IMPORTS, sent | {"previewed": dry["digest"]}, format="json")

    assert saved.status_code == 201
    assert api.get(IMPORTS).json()["results"] == [saved.json()["saved"]]
    assert api.post(IMPORTS, sent, format="json").json()["summary"] == "1 result already there"
    assert api.delete(f"{IMPORTS}{saved.json()['saved']['id']}/").status_code == 204
    assert not club.competitions.exists()


def test_an_upload_with_an_odd_score_is_refused_until_it_is_accepted(api_as, owner, league):
    def post(**more):
        file = SimpleUploadedFile("odd.csv", GAME.format(40).encode())
        sent = {"kind": "results", "competition": "winter", "file": file, **more}
        return api_as(owner).post(IMPORTS, sent, format="multipart").json()

    assert post()["error"]["objections"][0].startswith("Row 2: ")
    assert post(accept=[2])["saved"]["name"] == "odd.csv"


def test_only_organisers_import_or_see_imports(api_as, outsider, league):
    api = api_as(outsider)

    refused = api.post(IMPORTS, {"kind": "roster", "text": "Zed"}, format="json")

    assert (refused.status_code, api.get(IMPORTS).status_code) == (403, 403)
    assert not Import.objects.exists()


def test_a_client_may_ask_for_a_backup_as_the_zip_that_it_is(api_as, owner, club):
    response = api_as(owner).get("/api/v1/clubs/elks/backup/", HTTP_ACCEPT="application/zip")

    assert (response.status_code, response.getvalue()[:2]) == (200, b"PK")


@pytest.mark.parametrize("path", ["exports/roster.csv", "competitions/winter/exports/roster.json"])
def test_contact_details_go_only_to_organisers(api, api_as, owner, outsider, league, path):
    league.club.players.update(email="ann@example.org", phone="555-0101")

    mine, *others = (
        client.get(f"/api/v1/clubs/elks/{path}", HTTP_ACCEPT="text/csv").text
        for client in (api_as(owner), api_as(outsider), api)
    )

    assert "ann@example.org" in mine
    assert all("Ann" in text and "@" not in text and "555" not in text for text in others)
