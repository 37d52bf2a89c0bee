from tests.leagues.knockouts.scenes import planned, sides, started, tables

BRACKET = "/api/v1/clubs/elks/competitions/cup/bracket"


def test_an_organiser_starts_a_bracket_once(api_as, owner, club):
    stage, api = planned(club, 4), api_as(owner)
    body = {"double": True, "tables": 1, "seeds": [4, 3, 2, 1]}

    response = api.post(f"{BRACKET}/", body, format="json")

    assert (response.status_code, response.json()) == (201, {"stage": 1, "seeds": [4, 3, 2, 1]})
    assert (stage.matches.count(), sides(stage, 1), tables(stage)) == (6, (4, 1), {1: 1})
    assert api.post(f"{BRACKET}/", body, format="json").status_code == 409


def test_a_refused_start_saves_nothing(api_as, owner, club):
    stage = planned(club, 4)

    response = api_as(owner).post(f"{BRACKET}/", {"double": True, "seeds": [1, 9]}, format="json")

    stage.refresh_from_db()
    assert "has the number 9" in response.json()["error"]["message"]
    assert (stage.format, stage.status) == ("single_elimination", "planned")


def test_another_clubs_organiser_cannot_start_it(api_as, outsider, club):
    stage = planned(club, 4)

    assert api_as(outsider).post(f"{BRACKET}/", {}, format="json").status_code == 403
    assert not stage.matches.exists()


def test_anyone_fetches_a_public_bracket_whatever_they_accept(api, club):
    started(club, 4)

    picture = api.get(f"{BRACKET}.svg", {"blank": "true"}, HTTP_ACCEPT="image/svg+xml")

    assert ("Winner of match 1" in picture.text, "North" in picture.text) == (True, False)
    assert len(api.get(f"{BRACKET}.json").json()["participant"]) == 4
    assert api.get(f"{BRACKET}.doc").json()["error"]["code"] == "not_found"
