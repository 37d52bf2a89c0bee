import pytest
from django.urls import reverse

from leagues.clubs.services.clubs import add_house_rules
from scoring.engine import PRESETS, resolve_rules
from tests.cast import DESK, start
from tests.scoring.test_rules_form import answers

SMUDGE = PRESETS["smudge"].rules
NEW = "/c/elks/rules/manage/new/?preset=smudge"


@pytest.fixture
def saved(club):
    return add_house_rules(club, "<b>Tuesday</b>", SMUDGE, preset="smudge", by=DESK)


def test_an_organiser_saves_a_changed_preset_and_anyone_reads_it(desk, club):
    response = desk.post(NEW, answers(SMUDGE, name="Elks smudge", target=15))
    desk.logout()

    saved = club.house_rules.get()
    assert resolve_rules(saved.rules) == resolve_rules("smudge", {"target": 15})
    assert response.url in desk.get("/c/elks/rules/").text
    assert "The game is to 15." in desk.get(response.url).text


def test_a_contradiction_saves_nothing_and_keeps_what_was_typed(desk, club):
    page = desk.post(NEW, answers(SMUDGE, name="Elks smudge", min_bid=None)).text

    assert "no bidder, so nobody could go out" in page
    assert 'value="Elks smudge"' in page
    assert not club.house_rules.exists()


def test_two_rule_sets_cannot_share_a_name(desk, club, saved):
    page = desk.post(NEW, answers(SMUDGE, name=" <B>tuesday</b>")).text

    assert "already has rules called" in page
    assert club.house_rules.count() == 1


def test_a_change_is_logged_in_words_and_odd_rules_are_warned_of(desk, club, saved):
    changed = answers(SMUDGE, name=saved.name, moon_made_points=3)

    page = desk.post(f"/c/elks/rules/manage/{saved.pk}/", changed, follow=True).text

    change = club.changes.latest("pk")
    assert change.before == "The smudge scores 5 if it is made, and costs 5 if it fails."
    assert change.after == "The smudge scores 3 if it is made, and costs 5 if it fails."
    assert "less than the 4 of any other sweep" in page


def test_deleting_asks_first(desk, club, saved):
    address = f"/c/elks/rules/manage/{saved.pk}/delete/"

    assert "Delete these rules" in desk.get(address).text
    assert club.house_rules.exists()
    desk.post(address, {"confirmed": "yes"})
    assert not club.house_rules.exists()


def test_another_clubs_rules_cannot_be_reached_through_ones_own(client, outsider, saved):
    client.force_login(outsider, "django.contrib.auth.backends.ModelBackend")

    assert client.get(f"/c/elsewhere/rules/{saved.pk}/").status_code == 404
    client.post(f"/c/elsewhere/rules/manage/{saved.pk}/delete/", {"confirmed": "yes"})
    assert saved.club.house_rules.exists()


@pytest.mark.parametrize("page", ["", "{pk}/", "{pk}/referee/", "manage/{pk}/"])
def test_a_name_stays_text(desk, saved, page):
    text = desk.get(f"/c/elks/rules/{page.format(pk=saved.pk)}").text

    assert "&lt;b&gt;Tuesday" in text
    assert "<b>Tuesday" not in text


def test_anyone_can_read_and_ask_about_a_competitions_own_rules(desk, league):
    rules = league.stages.get().rule_set
    desk.post(
        reverse("stage-rules", args=[*league.address, 1]), answers(rules, follow="trumps_only")
    )
    desk.logout()

    assert 'href="/c/elks/winter/rules/1/"' in desk.get("/c/elks/rules/").text
    assert "With none you are out" in desk.get("/c/elks/winter/rules/1/").text
    assert "The 2♥ takes it." in desk.get("/c/elks/winter/rules/1/referee/?cards=2H.AH").text


@pytest.mark.parametrize("count", [1, 3])
def test_the_list_takes_three_queries(client, club, count, django_assert_num_queries):
    for number in range(count):
        add_house_rules(club, f"Rules {number}", SMUDGE, preset="smudge", by=DESK)
        start(club, name=f"Season {number}")

    with django_assert_num_queries(3):
        assert client.get("/c/elks/rules/").text.count("4 points a hand") == 2 * count
