"""Planning a day and following its forecast. The clock starts at noon, in a club on UTC."""

from datetime import date, time, timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from leagues.competitions.services.attendance import check_in, check_out
from leagues.competitions.services.competitions import copy_competition
from leagues.competitions.services.entries import add_entries
from leagues.competitions.services.schedule import move_round
from leagues.core.rosters import Roster
from leagues.formats.day_plans import DayPlan, Opening
from leagues.formats.forecast import Simulation
from leagues.host import LeagueHost
from leagues.knockouts.queries import bracket_of, knockout_of, settings_of
from leagues.knockouts.services import add_playoffs, start_bracket, start_pools
from leagues.matches.services.results import open_games
from leagues.matches.services.table_queue import pause_tables
from leagues.models import Match
from leagues.nights.services.draws import draw_next_round
from leagues.planning.queries import forecast_day, minutes_until_called, plans_on_offer
from leagues.planning.services import choose_plan, set_day
from scoring.engine import PRESETS, Refusal
from scoring.services import record_line
from tests.benchmarks.directed_days import Director
from tests.benchmarks.played_days import Room
from tests.cast import DESK, pairs, start
from tests.leagues.knockouts.scenes import match, pair, play, pools, started, win
from tests.leagues.pages import text_of
from tests.page_forms import button_on

TODAY = date(2026, 6, 10)
API = "/api/v1/clubs/elks/competitions/winter"
POOLS = DayPlan(Opening.POOLS, pools=2, games=1, through=4, consolation=True)
SWISS = DayPlan(Opening.SWISS, rounds=2, games=1, through=2, knockout_games=3)
KNOCKOUT = DayPlan(Opening.KNOCKOUT, consolation=True)


def give_day(cup, **answers):
    usual = {"date": TODAY, "starts_at": time(12), "ends_at": time(20), "tables": 2}
    set_day(cup, **usual | answers, by=DESK)


def planned(club, plan, count=8, **answers):
    cup = start(club, "open-tournament", pairs(count))
    give_day(cup, **answers)
    choose_plan(cup, plan, count, by=DESK)
    return cup


def deal(cup):
    first, field = cup.stages.first(), list(cup.entries.values_list("pk", flat=True))
    start_pools(first, field, 2, day=TODAY, by=DESK)
    return first


def send(desk, button, **typed):
    return desk.post(button.address, button.fields | typed, follow=True)


def on_the_desk(desk, cup):
    return text_of(desk.get(cup.url("manage")))


def test_the_day_is_asked_for_once_and_the_chosen_plan_is_what_is_dealt(desk, club):
    cup = start(club, "knockout", pairs(12))
    day = {"date": "2026-06-13", "starts_at": "09:00", "ends_at": "17:00", "tables": 4}

    offers = send(desk, button_on(desk.get(cup.url("plan-day")), "plan-day"), **day)
    best = next(card["offer"] for card in offers.context["cards"] if "Pools" in card["title"])
    page = text_of(send(desk, button_on(offers, "choose-plan", "Pools")))
    preview = desk.get(cup.url("deal-pools"))
    send(desk, button_on(preview, "deal-pools"))

    assert f"Play ends {best.finish}" in page
    assert "Played on" not in preview.text
    assert len(preview.context["pools"]) == best.plan.pools
    assert settings_of(knockout_of(cup)).qualifiers == best.plan.through
    assert {str(each.night) for each in cup.stages.first().matches.all()} == {"2026-06-13"}
    assert f"Play ends {best.finish}" in on_the_desk(desk, cup)


@pytest.mark.parametrize("plan", [POOLS, SWISS, KNOCKOUT])
def test_everyone_gets_the_games_promised_and_the_last_range_is_near(club, clock, plan):
    cup, ranges = planned(club, plan, count=6), []

    def look():
        is_last_stage = not cup.stages.filter(status="planned").exists()
        to_play = Match.objects.filter(stage__competition=cup).exclude(status="finished")
        if is_last_stage and to_play.count() < 2:
            ranges.append(forecast_day(cup))

    ended = Director(cup, Room(PRESETS["four-point"].rules, 1, 0), clock, look).run(plan)

    games = [entry.sides.filter(match__games__counted=True).count() for entry in cup.entries.all()]
    assert min(games) >= plan.sure_games(6)
    assert (ranges[-1], ranges[-2].pace.matches > 3) == (None, True)
    assert abs(ranges[-2].finish.latest - ended) < timedelta(hours=1)


def test_it_is_planned_again_until_play_begins_even_after_a_draw(club):
    cup = planned(club, POOLS)
    open_games(match(deal(cup), 1))
    with pytest.raises(Refusal, match="would take it back"):
        choose_plan(cup, KNOCKOUT, 8, by=DESK)

    choose_plan(cup, KNOCKOUT, 8, redraw=True, by=DESK)
    start_bracket(cup.stages.get(), by=DESK)
    add_entries(cup, [Roster(("Late", "Comer"))], by=DESK)
    choose_plan(cup, SWISS, 9, redraw=True, by=DESK)

    swiss, knockout = cup.stages.all()
    assert (swiss.format, swiss.ranking_settings.bye.result, knockout.games) == ("swiss", "win", 3)
    assert draw_next_round(swiss, TODAY, by=DESK).matches.count() == 5
    win(swiss, 1)
    with pytest.raises(Refusal, match="Play has begun"):
        choose_plan(cup, POOLS, 9, redraw=True, by=DESK)


def test_after_the_planned_swiss_rounds_the_knockout_is_next(desk, club):
    cup, steps = planned(club, SWISS, count=4), []
    for _ in range(2):
        play(draw_next_round(cup.stages.first(), TODAY, by=DESK).stage)
        buttons = desk.get(cup.url("manage")).context["step"].buttons
        steps += [button.label for button in buttons if not button.css]

    assert steps == ["Draw round 2", "Go on to Knockout"]


def test_the_forecast_follows_the_door_once_half_are_in(desk, club):
    cup = planned(club, POOLS)
    field = list(cup.entries.values_list("pk", flat=True))

    check_in(cup, TODAY, field[:2])
    assert "This is for 8 pairs." in on_the_desk(desk, cup)
    check_in(cup, TODAY, field[:6])
    assert "This is for 6 pairs. The plan was for 8." in on_the_desk(desk, cup)


def test_nothing_fitting_is_said_plainly(desk, club):
    cup = start(club, "knockout", pairs(8))
    give_day(cup, ends_at=time(13))

    assert "Nothing fits" in desk.get(cup.url("plan-day")).text


def test_a_day_that_runs_late_is_warned_of_with_what_would_help(desk, club):
    cup = planned(club, POOLS)
    deal(cup)
    assert "run past" not in on_the_desk(desk, cup)

    give_day(cup, ends_at=time(14))

    page = on_the_desk(desk, cup)
    assert "That will probably run past 2 p.m." in page.replace("2:00", "2")
    assert "Find 1 more table: saves about" in page


def test_times_are_the_clubs_and_run_past_midnight(club):
    club.time_zone = "America/Chicago"
    club.save()
    cup = planned(club, KNOCKOUT, starts_at=time(22, 30), ends_at=time(3))

    forecast = forecast_day(cup)

    assert (forecast.finish.earliest.day, forecast.finish.earliest.hour) == (11, 0)
    assert (forecast.ends_at.isoformat(), forecast.looks_late) == (
        "2026-06-11T03:00:00-05:00",
        False,
    )
    assert plans_on_offer(cup, 8)[0].fits


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"ends_at": time(11)}, "must be after the start"),
        ({"date": date(2026, 6, 9)}, "has passed"),
        ({"date": date(2026, 6, 11)}, "Move them under Matches"),
    ],
)
def test_a_day_that_cannot_be_is_refused(club, answers, message):
    cup = planned(club, POOLS)
    deal(cup)

    with pytest.raises(Refusal, match=message):
        give_day(cup, **answers)


def test_moving_the_day_leaves_no_night_behind_and_a_copy_has_no_day(club):
    cup = planned(club, POOLS)

    give_day(cup, date=date(2026, 6, 20))

    assert [str(night) for night in cup.nights.all()] == ["2026-06-20"]
    assert "day" not in copy_competition(cup, "Next", by=DESK).stages.first().options


def test_waits_follow_the_queue_and_leave_out_what_nobody_can_know(club):
    stage = started(club, 8, tables=1)
    cup, numbers = stage.competition, dict(stage.matches.values_list("pk", "number"))

    def waits():
        return {numbers[pk]: minutes for pk, minutes in minutes_until_called(cup).items()}

    in_order = [waits()[number] for number in range(2, 8)]
    assert in_order == sorted(set(in_order))
    assert 15 <= in_order[0] <= 25

    check_out(pair(stage, 4), TODAY, by=DESK)
    move_round(stage.rounds.last(), TODAY + timedelta(days=7), by=DESK)
    assert set(waits()) == {3, 4, 5, 6}
    pause_tables(cup, paused=True, by=DESK)
    assert waits() == {}


def test_hands_and_polls_simulate_nothing_and_a_result_is_simulated_once(club, monkeypatch):
    monkeypatch.setattr("leagues.planning.queries.forecast_tick", lambda: 0)
    stage, runs, forecast = started(club, 4, tables=1), [], Simulation.forecast
    monkeypatch.setattr(Simulation, "forecast", lambda self: runs.append(1) or forecast(self))
    [link] = open_games(match(stage, 1))
    hand, counts = {"bidder": link.game.sides[0][0], "bid": 2, "taken": [4, 0]}, []

    for _ in range(3):
        record_line(link.game, hand, line_id=uuid4(), after=link.game.last, by=DESK)
        link.refresh_from_db()
        counts.append(len(runs))
        assert forecast_day(stage.competition) == forecast_day(stage.competition)

    assert (counts, len(runs)) == ([0, 1, 1], 2)


def test_a_pad_game_that_is_left_for_lunch_is_still_only_one_hand_old(club, clock):
    stage = started(club, 2)
    [link] = open_games(match(stage, 1))
    hand = {"bidder": link.game.sides[0][0], "bid": 2, "taken": [4, 0]}
    record_line(link.game, hand, line_id=uuid4(), after=None, by=DESK)

    clock.behind -= timedelta(minutes=28)

    assert forecast_day(stage.competition).finish.latest > timezone.now() + timedelta(minutes=20)


def test_a_time_limit_runs_from_the_first_deal_and_reaches_the_pad(desk, club, clock):
    cup = planned(club, POOLS, starts_at=time(13), time_limit=20)
    [link], called = open_games(match(deal(cup), 1)), []

    for minutes in (70, 15):
        clock.behind -= timedelta(minutes=minutes)
        called.append(LeagueHost().occasion(link.game).time_called)

    assert called == [False, True]
    assert "time was up at 1:20 p.m." in on_the_desk(desk, cup)


def test_pools_with_no_number_of_tables_seat_whole_rounds_and_have_no_forecast(club):
    stage = pools(club, 8, 2, None)

    assert stage.matches.filter(round__number=1).exclude(table=None).count() == 4
    assert forecast_day(stage.competition) is None


def test_playoffs_are_the_best_of_three_and_a_bracket_that_plays_them_all_says_so(club):
    playoffs = add_playoffs(start(club, games=3, decided_by="games"), by=DESK)
    all_played = start(club, "knockout", games=3, decided_by="games").stages.get()

    assert (playoffs.decided_by, bracket_of(playoffs).plays[1].length) == ("best_of", "Best of 3")
    assert bracket_of(all_played).plays[1].length == "3 games"


def test_the_api_plans_the_day_and_gives_its_forecast(club, owner, api_as, api):
    cup, director = start(club, "knockout", pairs(8)), api_as(owner)
    day = {"date": "2026-06-10", "starts_at": "13:00", "ends_at": "18:00", "tables": 4}
    assert director.get(f"{API}/plan/offers/").json() == {"offers": []}

    saved = director.put(f"{API}/plan/", day, format="json").json()
    best = director.get(f"{API}/plan/offers/").json()["offers"][0]
    chosen = director.put(f"{API}/plan/choice/", best["plan"], format="json")
    director.post(f"{API}/pools/", {"pools": best["plan"]["pools"]}, format="json")

    forecast = api.get(f"{API}/forecast/").json()
    assert saved == day | {"game_minutes": None, "time_limit": None}
    assert (chosen.status_code, cup.stages.count()) == (204, 2)
    assert forecast["finish"]["latest"] == best["finish"]["latest"]
    assert min(wait["minutes"] for wait in forecast["waits"]) > 60
    assert api.get(f"{API}/plan/offers/").status_code == 401
    for wrong in ({"opening": "pools"}, best["plan"] | {"through": 9}, best["plan"] | {"pools": 5}):
        refused = director.put(f"{API}/plan/choice/", wrong | {"redraw": True}, format="json")
        assert refused.status_code in {400, 422}
    assert cup.stages.first().matches.exists()
