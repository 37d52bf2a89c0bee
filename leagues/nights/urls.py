from django.urls import path

from leagues.nights import api, corrections_api, desk_api, open_play_api, options_api, tables_api
from leagues.nights.views import (
    actions,
    chart,
    details,
    ending,
    free_table,
    leaving,
    screen,
    slips,
    tables,
)

site = [
    path("chart/", chart.chart, name="chart"),
    path("t/start/<str:token>/", free_table.free_table, name="free-table"),
]

competition = [
    path("manage/", screen.manage, name="manage"),
    path("manage/live/", screen.live, name="manage-live"),
    path("manage/check-in/", actions.check_in, name="check-in"),
    path("manage/check-out/", actions.check_out, name="check-out"),
    path("manage/walk-in/", actions.walk_in, name="walk-in"),
    path("manage/substitute/", actions.substitute, name="substitute"),
    path("manage/substitute/end/", actions.end_substitute, name="end-substitute"),
    path("manage/substitute/take-back/", actions.undo_substitute, name="take-back-substitute"),
    path("manage/schedule/<int:stage>/match/<int:match>/leave/", leaving.leave, name="leave-table"),
    path("manage/draw/", actions.preview, name="draw"),
    path("manage/draw/publish/", actions.publish, name="publish-draw"),
    path("manage/draw/shuffle/", actions.shuffle, name="shuffle-draw"),
    path("manage/draw/take-back/", actions.take_back, name="take-back-draw"),
    path("manage/draw/keep/", actions.keep_draw, name="keep-draw"),
    path("manage/left/take-back/", actions.take_back_leaving, name="take-back-leaving"),
    path("manage/open/", actions.open_night, name="open-night"),
    path("manage/round/", actions.run_round, name="run-round"),
    path("manage/let-stand/", actions.let_stand, name="let-stand"),
    path("manage/night-options/", actions.options, name="night-options"),
    path("manage/pin/", actions.pin, name="pin"),
    path("manage/move-table/", actions.move_table, name="move-table"),
    path("manage/game/", actions.start_game, name="start-open-game"),
    path("manage/game/cancel/", actions.cancel_game, name="cancel-open-game"),
    path("manage/schedule/nights/", details.nights, name="manage-nights"),
    path("manage/schedule/nights/<date:night>/", details.details, name="night-details"),
    path("manage/nights/<date:night>/call-off/", ending.call_off, name="call-off"),
    path("manage/nights/<date:night>/put-back-on/", ending.put_back_on, name="put-back-on"),
    path("manage/nights/<date:night>/finish/", ending.finish, name="finish-night"),
    path("manage/tables/", tables.table_count, name="table-count"),
    path("manage/pause/", tables.pause, name="pause-tables"),
    path("manage/slips/", slips.slips, name="slips"),
]

_DEPARTURES = "stages/<int:stage>/rounds/<int:round>/departures/"
competition_api = [
    path("table-queue/", tables_api.TableQueueView.as_view()),
    path("nights/", api.Nights.as_view()),
    path("nights/<date:night>/", api.OneNight.as_view()),
    path("nights/<date:night>/check-ins/", desk_api.CheckIns.as_view()),
    path("nights/<date:night>/call-off/", api.CallOff.as_view()),
    path("nights/<date:night>/finish/", api.Finish.as_view()),
    path("stages/<int:stage>/rounds/", api.Rounds.as_view()),
    path("stages/<int:stage>/draw/", desk_api.NextDraw.as_view()),
    path("stages/<int:stage>/draw/shuffle/", desk_api.Shuffle.as_view()),
    path("stages/<int:stage>/rounds/<int:round>/", api.OneRound.as_view()),
    path("stages/<int:stage>/rounds/<int:round>/clock/", desk_api.Clock.as_view()),
    path("stages/<int:stage>/rounds/<int:round>/state/", api.RoundState.as_view()),
    path("stages/<int:stage>/matches/<int:match>/leave/", api.Leave.as_view()),
    path(_DEPARTURES, corrections_api.Departures.as_view()),
    path(f"{_DEPARTURES}<int:entry>/", corrections_api.OneDeparture.as_view()),
    path("stages/<int:stage>/corrected-draw/", corrections_api.CorrectedDraw.as_view()),
    path("stages/<int:stage>/night-options/", options_api.Options.as_view()),
    path("stages/<int:stage>/open-games/", open_play_api.OpenGames.as_view()),
    path("stages/<int:stage>/open-games/<int:match>/", open_play_api.OpenGame.as_view()),
    path("nights/<date:night>/opened/", open_play_api.Opened.as_view()),
]
