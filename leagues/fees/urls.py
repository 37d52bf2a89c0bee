from django.urls import path

from leagues.fees import accounts_api, api, views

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
    path("fees/<int:entry>/", accounts_api.OneAccount.as_view()),
    path("fees/<int:entry>/payments/", accounts_api.Payments.as_view()),
    path("fees/<int:entry>/payments/<int:payment>/", accounts_api.OnePayment.as_view()),
    path("fees/<int:entry>/paid/<date:night>/", accounts_api.Paid.as_view()),
]
