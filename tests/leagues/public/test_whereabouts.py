"""What a phone tells each entry, and that the desk never says otherwise."""

import re
from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.competitions.services.attendance import check_in, check_out
from leagues.competitions.services.entries import withdraw
from leagues.competitions.services.schedule import move_round
from leagues.competitions.services.stages import current_stage
from leagues.core.tonight import tonights_date
from leagues.knockouts import services
from leagues.knockouts.consolation.services import set_left_out
from leagues.knockouts.queries import KnockoutSettings, qualifiers_of
from leagues.matches.services.results import confirm_result, forfeit, postpone_match
from leagues.matches.services.rounds import close_round, open_round
from leagues.matches.services.table_queue import pause_tables, set_table_count
from leagues.models import Competition, Match
from leagues.nights.desk import tables
from leagues.nights.desk.state import Desk
from leagues.nights.queries import Tonight
from leagues.public.whereabouts.queries import whereabouts
from tests.cast import DESK, PAIRS, pairs, scheduled, start
from tests.leagues.knockouts import scenes
from tests.leagues.knockouts.scenes import finish_at_the_table, match, pair, play, started, win
from tests.leagues.nights.scenes import draw_round
from tests.leagues.pages import text_of
from tests.leagues.phones import Phone
from tests.leagues.scores import play_round

WEEK = timedelta(weeks=1)


def now(competition):
    return whereabouts(Competition.objects.get(pk=competition.pk))


def told(stage, number):
    found = now(stage.competition)[pair(stage, number).pk]
    return [found.headline, *found.notes]


def headlines(stage):
    return [found.headline for found in now(stage.competition).values()]


def check_against_the_desk(competition):
    competition = Competition.objects.get(pk=competition.pk)
    desk = Desk(Tonight(current_stage(competition), tonights_date(competition.club)))
    phones = whereabouts(competition)
    cards = [table.card.match for table in tables.table_cards(desk)]
    seated = {entry: (each.id, each.tables) for each in cards for entry in each.entry_ids}
    assert {e: (p.match, p.tables) for e, p in phones.items() if p.tables} == seated
    waiting = {
        (e, line.match.id) for line in tables.waiting_lines(desk) for e in line.match.entry_ids
    }
    in_the_queue = {"Waiting for a table", "Marked away"}
    said = {e: p.match for e, p in phones.items() if p.headline in in_the_queue}
    assert set(said.items()) <= waiting
    assert said.keys() == {entry for entry, _ in waiting} - seated.keys()
    return desk, phones


def play_the_day(competition, chance):
    """Results, forfeits, slow confirmations and no-shows. Gives each place that was ever told."""
    places = set()
    while True:
        desk, phones = check_against_the_desk(competition)
        places |= {(e, p.headline) for e, p in phones.items() if p.headline.startswith("Finished")}
        if not desk.queue.called_at:
            if not desk.queue.away:
                return places
            check_in(competition, desk.today, desk.queue.away)
            continue
        found = Match.objects.get(pk=chance.choice(sorted(desk.queue.called_at)))
        luck = chance.random()
        if found.finished:
            confirm_result(found, by=DESK)
        elif luck < 0.15:
            forfeit(found, [chance.randrange(2)], by=DESK)
        elif luck < 0.25:
            check_out(found.sides.first().entries.get(), desk.today, by=DESK)
        elif luck < 0.45:
            finish_at_the_table(found.stage, found.number)
        else:
            win(found.stage, found.number, chance.randrange(2))


def go_on(first, **settings):
    main = first.competition.stages.get(number=2)
    services.set_knockout(main, KnockoutSettings(**settings), by=DESK)
    qualifiers = qualifiers_of(main)
    for tie in qualifiers.ties:
        level = [qualifiers.table.numbers[entry] for entry in tie.level]
        services.decide_cut(main, level, level[: tie.places], by=DESK)
    services.start_bracket(main, by=DESK)
    return main


def pools_then_two_flights(club, chance):
    first = scenes.pools(club, 6, 2, 2)
    play_the_day(first.competition, chance)
    return go_on(first, consolation="missed_cut")


def swiss_then_a_knockout(club, chance):
    competition = start(club, "open-tournament", pairs(5), format="swiss")
    set_table_count(competition, 1, by=DESK)
    first = competition.stages.first()
    first.draw_seed = 1
    first.save()
    for _ in range(2):
        draw_round(first)
        play_the_day(competition, chance)
    return go_on(first)


EVENTS = {
    "pools": pools_then_two_flights,
    "swiss": swiss_then_a_knockout,
    "double": lambda club, _: started(club, 5, double=True, tables=2),
    "third place": lambda club, _: started(club, 6, third_place=True, tables=2),
    "consolation": lambda club, _: scenes.with_consolation(club, 7, tables=2)[0],
}


SEEDS = [pytest.param(n, marks=pytest.mark.soak if n else pytest.mark.drill) for n in range(4)]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("event", EVENTS)
def test_the_phone_and_the_desk_agree_all_day(club, set_day, event, seed):
    set_day(tonights_date(club))
    chance = Random(seed)
    main = EVENTS[event](club, chance)

    ever_told = play_the_day(main.competition, chance)

    main.refresh_from_db()
    places, phones = main.handler.places(), now(main.competition)
    assert [e for e, p in phones.items() if p.headline == "Champion"] == [
        min(places, key=places.get)
    ]
    assert not any(each.match for each in phones.values())
    for entry, words in ever_told:
        if "consolation" not in words:
            assert words.replace("joint ", "").startswith(f"Finished {places[entry]}")


def test_a_knockout_from_a_walkover_to_the_champion(club, client):
    stage = started(club, 6, tables=1)
    assert told(stage, 1)[:2] == [
        "Waiting for an opponent",
        "You play the winner of North 4 & South 4 v North 5 & South 5, at table 1.",
    ]
    assert told(stage, 3)[0] == "Waiting for a table"

    finish_at_the_table(stage, 1)
    assert told(stage, 5)[:2] == [
        "Result to be confirmed",
        "Confirm or dispute it on the score pad.",
    ]
    confirm_result(match(stage, 1), agreed=False, by=DESK)
    assert told(stage, 4)[0] == "Result disputed"
    confirm_result(match(stage, 1), by=DESK)
    assert told(stage, 5)[0] == "Finished joint 5th of 6"
    assert told(stage, 5)[1].endswith(": lost to North 4 & South 4.")

    withdraw(pair(stage, 4), by=DESK)
    assert told(stage, 4)[0] == "Withdrawn"
    play(stage, until=4)
    assert told(stage, 1) == ["Table 1"]

    play(stage)
    assert headlines(stage)[:3] == ["Champion", "Finished 2nd of 6", "Finished 3rd of 6"]
    assert "Champion Final: beat North 2" in text_of(client.get(stage.competition.url("entry", 1)))


def test_the_consolation_and_those_left_out_of_it(club):
    main, consolation = scenes.with_consolation(club, 8, tables=4)
    set_left_out(main, [pair(main, 7)], by=DESK)
    win(main, 1)
    assert told(main, 8)[0] == "Waiting for an opponent"
    assert "depends on North 4 & South 4 v North 5 & South 5, at table 2" in told(main, 8)[1]

    play(main)
    play(consolation)

    assert told(main, 7)[0] == "Finished joint 5th of 8 in the main bracket"
    assert told(main, 5)[::2] == [
        "Consolation winner",
        "Finished joint 5th of 8 in the main bracket.",
    ]
    assert told(main, 6)[0] == "Finished 2nd of 3 in the consolation"


def test_a_pair_out_of_the_consolation_has_its_place_while_other_lines_are_open(club):
    main, consolation = scenes.with_consolation(club, 8, tables=4)
    win(main, 1), win(main, 2)

    win(consolation, 1, side=1)

    assert told(main, 8)[0] == "Finished joint 3rd in the consolation"
    assert "That place can still rise, if others do not stay to play." in told(main, 8)
    play(main), play(consolation)
    assert told(main, 8)[0] == "Finished joint 3rd of 4 in the consolation"
    assert "can still rise" not in " ".join(told(main, 8))


def test_a_place_that_has_been_told_does_not_sink_as_others_go_out(club):
    stage = started(club, 8, tables=4)
    forfeit(match(stage, 1), [0, 1], by=DESK)
    assert told(stage, 8)[0] == "Finished joint 7th of 8"

    play(stage)

    assert told(stage, 8)[0] == "Finished joint 7th of 8"


def test_between_stages_a_pair_is_through_or_not(club):
    main = scenes.after_pools(club, 6, 2, qualifiers=4)
    assert sorted(headlines(main)) == [f"Not through to {main}"] * 2 + [f"Through to {main}"] * 4

    services.set_knockout(main, KnockoutSettings(qualifiers=5), by=DESK)
    assert headlines(main)[4:] == ["Level for the last place"] * 2

    go_on(main, qualifiers=4)
    assert told(main, 6)[0] == f"Not through to {main}"
    assert told(main, 6)[1].startswith("Finished 3rd of 3 in ")


def test_those_further_back_are_told_a_longer_wait_and_none_while_play_is_paused(club):
    stage = started(club, 9, tables=1)

    def minutes(number):
        return [int(n) for n in re.findall(r"about (\d+) minutes", " ".join(told(stage, number)))]

    assert [0] < minutes(4) < minutes(3)
    assert minutes(1)
    pause_tables(stage.competition, paused=True, by=DESK)
    assert told(stage, 3)[1:] == ["Play is paused, so no match is being called."]


def test_next_weeks_final_has_a_date_and_no_table(club):
    stage, then = started(club, 4), tonights_date(club) + WEEK
    move_round(stage.rounds.last(), then, by=DESK)

    play(stage, until=2)

    assert told(stage, 1) == [f"Next on {then:%b} {then.day}", "Tables are called on the night."]


def test_being_marked_away_and_coming_back_reach_a_page_that_was_already_drawn(club, client):
    stage, today = started(club, 4, tables=1), tonights_date(club)
    page = stage.competition.url("entry", 2)
    assert "Waiting for a table" in text_of(client.get(page))

    check_out(pair(stage, 2), today, by=DESK)
    assert "Marked away" in text_of(client.get(page))

    check_in(stage.competition, today, [pair(stage, 2).pk])
    assert "Waiting for a table" in text_of(client.get(page))


def test_in_a_league_a_round_off_does_not_hide_a_match_moved_to_that_night(club):
    today = tonights_date(club)
    stage = scheduled(start(club, names=PAIRS[:3]), today).stages.get()
    open_round(stage.rounds.first(), by=DESK)
    resting = stage.matches.get(round__number=1, status="finished").sides.first().entries.get()
    assert told(stage, resting.number) == ["No game this round"]

    moved = stage.matches.filter(status="ready", sides__entries=resting).first()
    postpone_match(moved, today, by=DESK)

    assert now(stage.competition)[resting.pk].match == moved.pk


def test_in_a_league_a_closed_rounds_missing_result_gives_way_and_the_end_gives_places(club):
    stage = scheduled(start(club), tonights_date(club)).stages.get()
    close_round(stage.rounds.first(), by=DESK)
    assert all(each.when.endswith("Round 2") for each in now(stage.competition).values())

    for number in (1, 2, 3):
        play_round(stage, number)

    assert all(words.startswith("Finished") and "of 4" in words for words in headlines(stage))


def test_a_finished_pad_says_where_each_side_goes(club):
    stage = started(club, 4, tables=2)
    phone = Phone().open(f"/t/{stage.competition.tables.first().key}/")
    phone.win()
    assert phone.state()["where_next"] == []

    phone.answer("confirm")

    winners, losers = phone.state()["where_next"]
    assert winners.startswith("North 1 & South 1: Waiting for an opponent · You play the winner")
    assert losers.startswith("North 4 & South 4: Finished joint 3rd of 4")


def test_a_larger_event_takes_no_more_queries(club):
    def queries(count):
        main = scenes.with_consolation(club, count, tables=2)[0]
        win(main, 1), win(main, 2)
        with CaptureQueriesContext(connection) as made:
            now(main.competition)
        Competition.objects.filter(pk=main.competition_id).update(name=count, slug=count)
        return len(made)

    assert queries(16) == queries(8)
