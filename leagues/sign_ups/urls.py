from django.urls import path

from leagues.sign_ups import api, views

_LIST = "manage/entries/sign-ups/"
_ONE = f"{_LIST}<int:sign_up>/"

competition = [
    path("sign-up/", views.public_form, name="sign-up-form"),
    path("sign-up/<key>/", views.own_page, name="own-sign-up"),
    path(_LIST, views.sign_ups, name="sign-ups"),
    path(f"{_LIST}poster/", views.poster, name="sign-up-poster"),
    path(f"{_LIST}settle/", views.settle_exact, name="settle-exact-sign-ups"),
    path(f"{_ONE}settle/", views.settle, name="settle-sign-up"),
    path(f"{_ONE}pair/", views.pair, name="pair-sign-up"),
    path(f"{_ONE}let-in/", views.let_in, name="let-in-sign-up"),
    path(f"{_ONE}seen-to/", views.seen_to, name="sign-up-seen-to"),
    path(f"{_ONE}delete/", views.delete, name="delete-sign-up"),
]

competition_api = [
    path("sign-ups/", api.SignUps.as_view()),
    path("sign-ups/<str:key>/", api.OneSignUp.as_view()),
    path("sign-ups/<str:key>/place/", api.Place.as_view()),
    path("sign-ups/<str:key>/names/", api.Names.as_view()),
    path("sign-ups/<str:key>/partner/", api.Partner.as_view()),
    path("sign-ups/<str:key>/seen-to/", api.SeenTo.as_view()),
    path("sign-ups/<str:key>/deletion/", api.Deletion.as_view()),
]
