"""Fees and prizes."""

from django.urls import path

from leagues.views import fees

_ACCOUNT = "manage/fees/<int:entry>/"

competition = [
    path("manage/fees/", fees.sheet, name="fees"),
    path("manage/fees/settings/", fees.settings, name="fee-settings"),
    path("manage/fees/off/", fees.turn_off, name="fees-off"),
    path(_ACCOUNT, fees.account, name="fee-account"),
    path(f"{_ACCOUNT}fee/", fees.own_fee, name="own-fee"),
    path(f"{_ACCOUNT}tick/", fees.tick, name="fee-tick"),
    path(f"{_ACCOUNT}strike-out/<int:payment>/", fees.strike_out, name="strike-out"),
]
