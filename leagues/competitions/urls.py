from django.urls import path

from leagues.competitions import api
from leagues.competitions.views import competitions, entries, schedule

club = [
    path("manage/new/", competitions.choose_template, name="choose-template"),
    path("manage/new/<slug:template>/", competitions.new, name="new-competition"),
]

competition = [
    path("manage/entries/", entries.listing, name="manage-entries"),
    path("manage/entries/divisions/", entries.divisions, name="divisions"),
    path("manage/entries/<int:entry>/", entries.edit, name="manage-entry"),
    path("manage/entries/<int:entry>/withdraw/", entries.withdraw, name="withdraw"),
    path("manage/entries/<int:entry>/rejoin/", entries.rejoin, name="rejoin"),
    path("manage/entries/<int:entry>/replace/", entries.replace, name="replace-entry"),
    path("manage/entries/<int:entry>/remove/", entries.remove, name="remove-entry"),
    path("manage/entries/<int:entry>/adjust/", entries.adjust, name="adjust"),
    path(
        "manage/entries/<int:entry>/adjust/<int:adjustment>/",
        entries.remove_adjustment,
        name="remove-adjustment",
    ),
    path("manage/entries/<int:entry>/total/", entries.night_total, name="night-total"),
    path(
        "manage/entries/<int:entry>/total/<int:total>/",
        entries.remove_night_total,
        name="remove-night-total",
    ),
    path("manage/schedule/", schedule.schedule, name="manage-schedule"),
    path("manage/schedule/refit/", schedule.refit, name="refit-schedule"),
    path(
        "manage/schedule/<int:stage>/round/<int:round>/move/",
        schedule.move_round,
        name="move-round",
    ),
    path(
        "manage/schedule/<int:stage>/round/<int:round>/call-off/",
        schedule.skip_night,
        name="skip-night",
    ),
    path("manage/settings/", competitions.settings, name="manage-settings"),
    path("manage/settings/copy/", competitions.copy, name="copy-competition"),
    path("manage/settings/delete/", competitions.delete, name="delete-competition"),
    path("manage/settings/<int:stage>/game/", competitions.pick_rules, name="pick-rules"),
    path("manage/settings/<int:stage>/rules/", competitions.edit_rules, name="stage-rules"),
    path("manage/settings/<int:stage>/length/", competitions.match_length, name="match-length"),
    path("manage/settings/<int:stage>/ranking/", competitions.ranking, name="stage-ranking"),
]

club_api = [
    path("competitions/", api.Competitions.as_view()),
]

competition_api = [
    path("", api.OneCompetition.as_view()),
    path("entries/", api.Entries.as_view()),
    path("entries/<int:entry>/withdrawal/", api.Withdrawal.as_view()),
]
