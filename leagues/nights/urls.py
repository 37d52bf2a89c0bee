from django.urls import path

from leagues.nights import api
from leagues.nights.views import (
    arrangements,
    bracket_desk,
    chart,
    check_in,
    draw,
    rounds,
    screen,
    slips,
)

site = [
    path("chart/", chart.chart, name="chart"),
]

competition = [
    path("manage/", screen.manage, name="manage"),
    path("manage/live/", screen.live, name="manage-live"),
    path("manage/check-in/", check_in.check_in, name="check-in"),
    path("manage/check-out/", check_in.check_out, name="check-out"),
    path("manage/walk-in/", check_in.walk_in, name="walk-in"),
    path("manage/substitute/", check_in.substitute, name="substitute"),
    path("manage/substitute/end/", check_in.end_substitute, name="end-substitute"),
    path("manage/draw/", draw.preview, name="draw"),
    path("manage/draw/publish/", draw.publish, name="publish-draw"),
    path("manage/draw/shuffle/", draw.shuffle, name="shuffle-draw"),
    path("manage/draw/take-back/", draw.take_back, name="take-back-draw"),
    path("manage/round/", rounds.run_round, name="run-round"),
    path("manage/let-stand/", rounds.let_stand, name="let-stand"),
    path("manage/night-options/", arrangements.options, name="night-options"),
    path("manage/pin/", arrangements.pin, name="pin"),
    path("manage/move-table/", arrangements.move_table, name="move-table"),
    path("manage/game/", arrangements.start_game, name="start-open-game"),
    path("manage/game/cancel/", arrangements.cancel_game, name="cancel-open-game"),
    path("manage/slips/", slips.slips, name="slips"),
    path("manage/bracket/", bracket_desk.page, name="manage-bracket"),
    path("manage/bracket/live/", bracket_desk.live, name="manage-bracket-live"),
    path("manage/bracket/pause/", bracket_desk.pause, name="pause-tables"),
    path("manage/bracket/seating/", bracket_desk.arrangements, name="bracket-seating"),
]

competition_api = [
    path("standings/", api.StandingsView.as_view()),
    path("stages/<int:stage>/rounds/", api.Rounds.as_view()),
    path("stages/<int:stage>/rounds/<int:round>/state/", api.RoundState.as_view()),
]
