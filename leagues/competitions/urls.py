from django.urls import path

from leagues.competitions import api
from leagues.competitions.views import competitions, entries, schedule

_ENTRY = "manage/entries/<int:entry>"
_ROUND = "manage/schedule/<int:stage>/round/<int:round>"

club = [
    path("manage/new/", competitions.choose_template, name="choose-template"),
    path("manage/new/<slug:template>/", competitions.new, name="new-competition"),
]

competition = [
    path("manage/entries/", entries.listing, name="manage-entries"),
    path("manage/entries/divisions/", entries.divisions, name="divisions"),
    path(f"{_ENTRY}/", entries.edit, name="manage-entry"),
    path(f"{_ENTRY}/withdraw/", entries.withdraw, name="withdraw"),
    path(f"{_ENTRY}/rejoin/", entries.rejoin, name="rejoin"),
    path(f"{_ENTRY}/replace/", entries.replace, name="replace-entry"),
    path(f"{_ENTRY}/remove/", entries.remove, name="remove-entry"),
    path(f"{_ENTRY}/adjust/", entries.adjust, name="adjust"),
    path(f"{_ENTRY}/adjust/<int:adjustment>/", entries.remove_adjustment, name="remove-adjustment"),
    path(f"{_ENTRY}/total/", entries.night_total, name="night-total"),
    path(f"{_ENTRY}/total/<int:total>/", entries.remove_night_total, name="remove-night-total"),
    path("manage/schedule/", schedule.schedule, name="manage-schedule"),
    path("manage/schedule/refit/", schedule.refit, name="refit-schedule"),
    path(f"{_ROUND}/move/", schedule.move_round, name="move-round"),
    path(f"{_ROUND}/call-off/", schedule.skip_night, name="skip-night"),
    path("manage/settings/", competitions.settings, name="manage-settings"),
    path("manage/settings/copy/", competitions.copy, name="copy-competition"),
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
