import pytest

from leagues.competitions.services.attendance import check_out, to_be_drawn
from leagues.matches.services.results import enter_score
from leagues.nights.services.leaving import free_to_sit_in, leave_table, seated_at
from leagues.standings.queries import standings_for
from scoring.engine import Refusal
from tests.cast import DESK
from tests.leagues.nights.scenes import draw_round, gather, published
from tests.leagues.scores import play_hand
from tests.tabs import Tab


def tables(club, count, template="social-night"):
    stage = gather(club, count, template)
    return stage, *draw_round(stage).matches.exclude(table=None)


def score(match, totals):
    enter_score(match, totals, overrule_note="A short game", by=DESK)


def points(stage):
    rows = standings_for(stage).rows
    return {row.entry: (row.tally.points_for, row.tally.points_awarded) for row in rows}


def test_whoever_sits_out_takes_the_seat_for_their_own_points(club, desk):
    stage, match = tables(club, 5)
    game, sitter = play_hand(match), free_to_sit_in(match).get()
    leaver, partner = match.sides.first().entries.all()
    check_out(leaver, match.night.date, by=DESK)
    page = stage.competition.url("leave-table", 1, match.number)
    assert page in desk.get(stage.competition.url("manage")).text

    desk.post(page, {"leaver": leaver.number, "replacement": sitter.number})
    game.refresh_from_db()
    score(match, (9, 4))

    assert game.sides[0] == [sitter.name, partner.name]
    assert [points(stage)[e.pk] for e in (sitter, partner, leaver)] == [(9, 0), (9, 0), (0, 0)]


@pytest.mark.parametrize("template", ["social-night", "progressive-party"])
def test_with_nobody_to_take_the_seat_the_other_three_sit_out(club, desk, template):
    stage, left, other = tables(club, 8, template)
    game, (leaver, *rest) = play_hand(left), seated_at(left)
    address = f"/api/v1/clubs/elks/competitions/winter/stages/1/matches/{left.number}/leave/"

    answer = desk.post(address, {"leaver": leaver.number}, content_type="application/json")
    score(other, (9, 4))

    assert answer.status_code == 204
    assert [points(stage)[e.pk] for e in (leaver, *rest)] == [(0, 0), *[(6.5, 6.5)] * 3]
    assert stage.competition.games.get(game=game).detached
    assert leaver.pk not in to_be_drawn(stage, other.night.date)
    draw_round(stage)
    assert {entry.pk for entry in rest}.isdisjoint(published(stage)[1].out)


def test_the_page_warns_first_and_a_stale_one_changes_nothing(club, desk):
    stage, match = tables(club, 5)
    (leaver, other, *_), sitter = seated_at(match), free_to_sit_in(match).get()
    page = stage.competition.url("leave-table", 1, match.number)
    first, stale = Tab(desk, page), Tab(desk, page)
    assert "This cannot be undone." in first.response.text
    assert 'class="danger" name="confirmed"' in first.response.text

    saved = first.send("leaver", leaver=leaver.number)
    refused = stale.send("leaver", leaver=other.number, replacement="")

    assert f"{sitter} took the seat of {leaver}." in saved.response.text
    assert "The match changed while you had it open" in refused.response.text
    assert {other, sitter} < set(seated_at(match))


def test_only_a_free_player_takes_a_seat_and_only_before_the_result(club):
    stage, match, other = tables(club, 9)
    leaver, busy, sitter = seated_at(match)[0], seated_at(other)[0], free_to_sit_in(match).get()
    check_out(sitter, match.night.date, by=DESK)

    for entry in (busy, sitter):
        with pytest.raises(Refusal, match="here and sitting this round out"):
            leave_table(match, leaver.number, entry.number, by=DESK)
    with pytest.raises(Refusal, match="who is playing in"):
        leave_table(match, busy.number, by=DESK)
    score(match, (9, 4))
    with pytest.raises(Refusal, match="has a result already"):
        leave_table(match, leaver.number, by=DESK)

    assert leaver.pk in to_be_drawn(stage, match.night.date)
