"""A result is corrected after the next round has been drawn from it."""

import pytest

from leagues.knockouts.services import start_bracket
from leagues.matches.services.results import enter_score, reset_match
from tests.cast import DESK, meeting, pairs, start
from tests.leagues.knockouts.scenes import after_pools, pair
from tests.leagues.nights.scenes import draw_round, gather, published
from tests.leagues.scores import play_hand, play_round
from tests.page_forms import button_on
from tests.tabs import Tab

API = "/api/v1/clubs/elks/competitions/winter/stages/1/"
NOTICE = "changed after Round 2 was drawn"


def first_round(club, kind):
    if kind == "swiss":
        stage = start(club, "open-tournament", pairs(8), format="swiss").stages.first()
    else:
        stage = gather(club, 12, kind)
    draw_round(stage)
    play_round(stage, 1)
    return stage


@pytest.fixture(params=["progressive-party", "swiss"])
def stage(request, club):
    stage = first_round(club, request.param)
    draw_round(stage)
    return stage


def correct(stage, totals=(7, 11)):
    match = stage.matches.get(number=2)
    enter_score(match, totals, link=match.games.get(), overrule_note="Misread", by=DESK)
    return match


def screen(desk, stage):
    return desk.get(stage.competition.url("manage"))


def test_a_new_winner_is_raised_with_the_seating_that_drawing_again_gives(stage, desk):
    before, winners = published(stage)[1], correct(stage).sides.get(won=True).entries.all()

    said = desk.get(f"{API}corrected-draw/").json()
    assert NOTICE in screen(desk, stage).text
    assert "Draw round 2 again" in screen(desk, stage).text
    assert NOTICE in desk.get(stage.competition.url("manage-match", 1, 2)).text
    assert (said["round"], said["can_redraw"]) == (2, True)
    assert all(winner.name in said["words"] for winner in winners)

    publish = button_on(desk.get(f"{stage.competition.url('draw')}?redraw"), "publish-draw")
    desk.post(publish.address, publish.fields)

    assert len(published(stage)) == 2
    assert published(stage)[1] != before
    assert all(m.sides.first().name in said["words"] for m in changed_matches(stage, before))
    assert NOTICE not in screen(desk, stage).text


def changed_matches(stage, before):
    old = [set(sum(table, ())) for table in before.tables]
    for match in stage.matches.filter(round__number=2):
        if set(match.sides.values_list("entries", flat=True)) not in old:
            yield match


def test_once_the_round_has_begun_its_seating_can_only_be_kept(stage, desk):
    play_hand(stage.matches.filter(round__number=2).first())
    correct(stage)
    page, before = screen(desk, stage), published(stage)
    assert "Round 2 has begun, so its seating stays." in page.text
    assert "Draw round 2 again" not in page.text

    keep = button_on(page, "keep-draw")
    desk.post(keep.address, keep.fields)

    assert NOTICE not in screen(desk, stage).text
    assert published(stage) == before


def test_other_points_with_the_same_winner_or_a_correction_taken_back_raise_nothing(stage, desk):
    correct(stage, (11, 2))
    assert NOTICE not in screen(desk, stage).text

    correct(stage)
    correct(stage, (11, 7))

    assert desk.get(f"{API}corrected-draw/").json()["round"] is None


def test_a_reset_result_is_wanted_again_before_any_redraw(stage, desk):
    reset_match(stage.matches.get(number=2), by=DESK)

    said = desk.get(f"{API}corrected-draw/").json()

    assert "Round 1, Table 2 has no result now" in said["words"]
    assert not said["can_redraw"]


def test_keeping_the_seating_from_a_stale_page_hides_no_later_correction(club, desk):
    stage = first_round(club, "progressive-party")
    draw_round(stage)
    correct(stage)
    keep, head = button_on(screen(desk, stage), "keep-draw"), stage.matches.get(number=1)
    enter_score(head, (7, 11), link=head.games.get(), by=DESK)

    desk.post(keep.address, keep.fields)

    assert NOTICE in screen(desk, stage).text


def test_a_preview_from_before_a_correction_is_not_published(club, desk):
    stage = first_round(club, "progressive-party")
    preview = Tab(desk, stage.competition.url("draw"))
    correct(stage)

    [fields] = [fields for _, fields in preview.forms if "draw" in fields]
    sent = {name: fields.get(name, "") for name in ("number", "draw", "results")}
    answer = desk.post(stage.competition.url("publish-draw"), sent, follow=True)

    assert stage.rounds.count() == 1
    assert "A result has changed since that draw was made" in answer.text


def test_changing_partners_is_not_drawn_from_results(club, desk):
    stage = first_round(club, "social-night")
    draw_round(stage)

    correct(stage)

    assert NOTICE not in screen(desk, stage).text


def test_a_slip_that_changes_the_draw_says_so(club, desk):
    stage = first_round(club, "progressive-party")
    draw_round(stage)

    grid = Tab(desk, f"{stage.competition.url('slips')}?round=1").send("row", score_0=2)

    assert "That changes the draw" in grid.response.text
    assert NOTICE in grid.response.text


def test_a_bracket_seeded_from_a_corrected_table_says_how_it_would_be_seeded_now(club, desk):
    bracket, notice = after_pools(club, 6, 2), "The standings changed after"
    start_bracket(bracket, by=DESK)
    assert notice not in screen(desk, bracket).text
    match = meeting(bracket.competition, *(pair(bracket, number).name for number in (4, 5)))
    game = match.games.get()

    enter_score(match, game.game.totals[::-1], link=game, by=DESK)

    page = screen(desk, bracket)
    assert "North 5 &amp; South 5 as seed" in page.text
    assert "no place for North 4 &amp; South 4" in page.text
    keep = button_on(page, "keep-draw")
    desk.post(keep.address, keep.fields)
    assert notice not in screen(desk, bracket).text
