from django.urls import path

from leagues.planning import api, views

competition = [
    path("manage/plan/", views.plan_day, name="plan-day"),
    path("manage/plan/choose/", views.choose, name="choose-plan"),
]

competition_api = [
    path("plan/", api.TheDay.as_view()),
    path("plan/offers/", api.Offers.as_view()),
    path("plan/choice/", api.Choice.as_view()),
    path("forecast/", api.Forecast.as_view()),
]
