import pytest

from leagues.competitions.services.attendance import check_out, ticks, to_be_drawn
from leagues.matches.queries import list_matches
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import enter_score
from leagues.nights.services.draws import begin_round, take_back
from leagues.nights.services.leaving import (
    free_to_sit_in,
    leave_table,
    seated_at,
    take_back_leaving,
)
from leagues.standings.queries import standings_for
from scoring.engine import Refusal
from tests.cast import DESK
from tests.leagues.nights.scenes import draw_round, gather, published
from tests.leagues.phones import Phone
from tests.leagues.scores import play_hand
from tests.page_forms import button_on
from tests.tabs import Tab


def tables(club, count, template="social-night", **options):
    stage = gather(club, count, template, **options)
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
    assert "You can take this back" in first.response.text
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


def everything(stage):
    competition = stage.competition
    seats = ("game__sides", "detached", "match__number", "seats__player", "seats__substitute_for")
    return (
        [match._replace(id=0) for match in list_matches(stage.matches.all())],
        list(competition.games.order_by("pk", "seats__pk").values_list(*seats)),
        ticks(competition, competition.nights.get().date),
        standings_for(stage),
    )


@pytest.mark.parametrize("way_in", ["card", "link"])
@pytest.mark.parametrize("replaced", [True, False])
def test_taking_it_back_leaves_everything_as_it_was(club, desk, replaced, way_in):
    stage, match, _ = tables(club, 9, with_head_table=True, head_table_target=15)
    leaver, sitter = seated_at(match)[0], free_to_sit_in(match).get()
    send_substitute(match.night, leaver.players[0], "Zoë", by=DESK)
    address = f"/t/{match.table.key}/" if way_in == "card" else f"/m/{match.key}/"
    phone = Phone().open(address)
    phone.send()
    before = everything(stage)

    leave_table(match, leaver.number, sitter.number if replaced else None, by=DESK)
    assert everything(stage) != before
    button = button_on(desk.get(stage.competition.url("manage")), "take-back-leaving")
    desk.post(button.address, button.fields)
    again = desk.post(button.address, {"entry": leaver.number}, follow=True)

    assert everything(stage) == before
    assert "nothing to take back" in again.text
    assert phone.send() == 201
    assert Phone().open(address).game == phone.game


def test_it_stands_once_that_table_has_played_on_but_not_for_play_elsewhere(club, desk):
    stage, match, other = tables(club, 9)
    leaver, sitter = seated_at(match)[0], free_to_sit_in(match).get()
    address = "/api/v1/clubs/elks/competitions/winter/stages/1/rounds/1/departures/"
    leave_table(match, leaver.number, sitter.number, by=DESK)
    score(other, (9, 4))
    assert desk.delete(f"{address}{leaver.number}/").status_code == 204

    leave_table(match, leaver.number, sitter.number, by=DESK)
    play_hand(match)

    [listed] = desk.get(address).json()["departures"]
    assert (listed["leaver"], listed["replacement"]) == (leaver.number, sitter.number)
    assert "played on since" in listed["why_it_stands"]
    assert desk.delete(f"{address}{leaver.number}/").status_code == 400
    screen = desk.get(stage.competition.url("manage"))
    assert stage.competition.url("take-back-leaving") not in screen.text


def test_departures_that_hang_on_each_other_are_taken_back_last_first(club):
    stage, broken, other = tables(club, 8)
    before, round_ = everything(stage), other.round
    (first, freed, *_), second = seated_at(broken), seated_at(other)[0]
    leave_table(broken, first.number, by=DESK)
    leave_table(other, second.number, freed.number, by=DESK)

    with pytest.raises(Refusal, match="later change first"):
        take_back_leaving(round_, first.number, by=DESK)
    take_back_leaving(round_, second.number, by=DESK)
    take_back_leaving(round_, first.number, by=DESK)

    assert everything(stage) == before


def test_a_round_drawn_from_the_departure_must_be_taken_back_first(club):
    stage, broken, other = tables(club, 8, "progressive-party")
    leaver, round_ = seated_at(broken)[0], other.round
    leave_table(broken, leaver.number, by=DESK)
    score(other, (9, 4))
    draw_round(stage)

    with pytest.raises(Refusal, match="Take that draw back first"):
        take_back_leaving(round_, leaver.number, by=DESK)
    take_back(stage, by=DESK)
    with pytest.raises(Refusal, match="Reopen it first"):
        take_back_leaving(round_, leaver.number, by=DESK)
    begin_round(round_, by=DESK)
    take_back_leaving(round_, leaver.number, by=DESK)

    assert [len(draw.tables) for draw in published(stage)] == [2]
