from django.urls import path

from pitchleague.help import views

urlpatterns = [
    path("", views.page, name="help"),
    path("<slug:page>/", views.page, name="help-page"),
    path("images/<slug:picture>.png", views.picture, name="help-picture"),
]
