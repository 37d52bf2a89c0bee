from django.urls import path

from leagues.fees import api, views

competition = [
    path("manage/fees/", views.sheet, name="fees"),
    path("manage/fees/settings/", views.settings, name="fee-settings"),
    path("manage/fees/off/", views.turn_off, name="fees-off"),
    path("manage/fees/<int:entry>/", views.account, name="fee-account"),
    path("manage/fees/<int:entry>/fee/", views.own_fee, name="own-fee"),
    path("manage/fees/<int:entry>/tick/", views.tick, name="fee-tick"),
    path("manage/fees/<int:entry>/strike-out/<int:payment>/", views.strike_out, name="strike-out"),
]

competition_api = [
    path("fees/", api.Fees.as_view()),
]
