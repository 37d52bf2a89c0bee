from django.urls import path

from leagues.api import brackets

_COMPETITION = "clubs/<slug:club>/competitions/<slug:competition>/"

urlpatterns = [
    path(f"{_COMPETITION}bracket/", brackets.StartBracket.as_view()),
    path(f"{_COMPETITION}bracket.<slug:file_format>", brackets.BracketFile.as_view()),
]
