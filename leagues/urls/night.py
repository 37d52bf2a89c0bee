"""The organiser's night, and the public seating charts."""

from django.urls import path

from leagues.views.chart import chart
from leagues.views.night import arrangements, door, draw, rounds, screen, slips

site = [path("chart/", chart, name="chart")]

competition = [
    path("manage/", screen.manage, name="manage"),
    path("manage/live/", screen.live, name="manage-live"),
    path("manage/check-in/", door.check_in, name="check-in"),
    path("manage/check-out/", door.check_out, name="check-out"),
    path("manage/walk-in/", door.walk_in, name="walk-in"),
    path("manage/substitute/", door.substitute, name="substitute"),
    path("manage/substitute/end/", door.end_substitute, name="end-substitute"),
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
]
