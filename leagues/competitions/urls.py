from django.urls import path

from leagues.competitions import api, merging_api, merging_views, points_api, stages_api, views

_ENTRY = "manage/entries/<int:entry>"
_ROUND = "manage/schedule/<int:stage>/round/<int:round>"

club = [
    path("manage/new/", views.choose_template, name="choose-template"),
    path("manage/new/<slug:template>/", views.new_competition, name="new-competition"),
    path("manage/players/<int:player>/merge/", merging_views.merge_player, name="merge-player"),
]

competition = [
    path("manage/entries/", views.list_entries, name="manage-entries"),
    path("manage/entries/divisions/", views.divisions, name="divisions"),
    path(f"{_ENTRY}/", views.edit_entry, name="manage-entry"),
    path(f"{_ENTRY}/withdraw/", views.withdraw, name="withdraw"),
    path(f"{_ENTRY}/rejoin/", views.rejoin, name="rejoin"),
    path(f"{_ENTRY}/replace/", views.replace, name="replace-entry"),
    path(f"{_ENTRY}/merge/", merging_views.merge_entry, name="merge-entry"),
    path(f"{_ENTRY}/remove/", views.remove, name="remove-entry"),
    path(f"{_ENTRY}/adjust/", views.adjust, name="adjust"),
    path(f"{_ENTRY}/adjust/<int:adjustment>/", views.remove_adjustment, name="remove-adjustment"),
    path(f"{_ENTRY}/total/", views.night_total, name="night-total"),
    path(f"{_ENTRY}/total/<int:total>/", views.remove_night_total, name="remove-night-total"),
    path("manage/schedule/", views.edit_schedule, name="manage-schedule"),
    path(f"{_ROUND}/move/", views.move_round, name="move-round"),
    path("manage/settings/", views.settings, name="manage-settings"),
    path("manage/settings/copy/", views.copy, name="copy-competition"),
    path("manage/settings/<int:stage>/game/", views.pick_rules, name="pick-rules"),
    path("manage/settings/<int:stage>/rules/", views.edit_rules, name="stage-rules"),
    path("manage/settings/<int:stage>/length/", views.match_length, name="match-length"),
    path("manage/settings/<int:stage>/ranking/", views.ranking, name="stage-ranking"),
]

club_api = [
    path("competitions/", api.Competitions.as_view()),
    path("players/<int:player>/merge/", merging_api.Merge.as_view()),
]

competition_api = [
    path("", api.OneCompetition.as_view()),
    path("copy/", api.Copy.as_view()),
    path("divisions/", stages_api.Divisions.as_view()),
    path("stages/<int:stage>/", stages_api.OneStage.as_view()),
    path("stages/<int:stage>/matches/<int:match>/table/", stages_api.MatchTable.as_view()),
    path("entries/<int:entry>/points/", points_api.GivenPoints.as_view()),
    path("entries/<int:entry>/points/<int:adjustment>/", points_api.OneAdjustment.as_view()),
    path("entries/<int:entry>/totals/<date:night>/", points_api.Total.as_view()),
    path("entries/", api.Entries.as_view()),
    path("entries/<int:entry>/", api.OneEntry.as_view()),
    path("entries/<int:entry>/merge/", merging_api.EntryMerge.as_view()),
    path("entries/<int:entry>/replacement/", api.Replacement.as_view()),
    path("entries/<int:entry>/withdrawal/", api.Withdrawal.as_view()),
]
