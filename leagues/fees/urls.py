from django.urls import path

from leagues.fees import accounts_api, api, books_api, books_views, views

competition = [
    path("manage/fees/", views.sheet, name="fees"),
    path("manage/fees/settings/", views.settings, name="fee-settings"),
    path("manage/fees/off/", views.turn_off, name="fees-off"),
    path("manage/fees/<int:entry>/", views.account, name="fee-account"),
    path("manage/fees/<int:entry>/fee/", views.own_fee, name="own-fee"),
    path("manage/fees/<int:entry>/tick/", views.tick, name="fee-tick"),
    path("manage/fees/<int:entry>/strike-out/<int:payment>/", views.strike_out, name="strike-out"),
    path("manage/fees/<int:entry>/prize/", books_views.pay_prize, name="pay-prize"),
    path("manage/fees/cash/", books_views.cash_line, name="cash-line"),
    path("manage/fees/cash/<int:line>/strike-out/", books_views.strike_line, name="strike-line"),
    path("manage/fees/carry-over/", books_views.carry_over, name="carry-over"),
    path("manage/fees/pot/", books_views.pot_won, name="pot-won"),
    path("manage/fees/prizes/", books_views.named_prize, name="add-prize"),
    path("manage/fees/prizes/<int:prize>/", books_views.named_prize, name="named-prize"),
    path("manage/fees/prizes/<int:prize>/remove/", books_views.remove_prize, name="remove-prize"),
    path("manage/fees/statement.<slug:file_format>", books_views.statement, name="fee-statement"),
]

competition_api = [
    path("fees/", api.Fees.as_view()),
    path("fees/<int:entry>/", accounts_api.OneAccount.as_view()),
    path("fees/<int:entry>/payments/", accounts_api.Payments.as_view()),
    path("fees/<int:entry>/payments/<int:payment>/", accounts_api.OnePayment.as_view()),
    path("fees/<int:entry>/paid/<date:night>/", accounts_api.Paid.as_view()),
    path("fees/<int:entry>/prizes/", books_api.PrizePayments.as_view()),
    path("fees/cash/", books_api.CashLines.as_view()),
    path("fees/cash/<int:line>/", books_api.OneCashLine.as_view()),
    path("fees/carry-over/", books_api.CarryOver.as_view()),
    path("fees/prizes/", books_api.NamedPrizes.as_view()),
    path("fees/prizes/<int:prize>/", books_api.OneNamedPrize.as_view()),
    path("fees/statement.<slug:file_format>", books_api.StatementFile.as_view()),
]
