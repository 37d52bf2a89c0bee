from django.urls import path

from leagues.laptop import views

site = [
    path("laptop/", views.overview, name="laptop"),
    path("laptop/poster/", views.poster, name="laptop-poster"),
    path("laptop/printed/", views.forget_printed, name="laptop-forget-printed"),
    path("laptop/copies/", views.copies, name="laptop-copies"),
    path("laptop/copies/<slug:name>/", views.restore, name="laptop-restore"),
    path("laptop/password/", views.password, name="laptop-password"),
]
