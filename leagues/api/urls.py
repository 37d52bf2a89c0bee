from django.urls import path

from leagues.api import brackets, files, ratings

_COMPETITION = "clubs/<slug:club>/competitions/<slug:competition>/"

urlpatterns = [
    path("clubs/<slug:club>/ratings/", ratings.PlayerLadder.as_view()),
    path("clubs/<slug:club>/ratings/pairs/", ratings.PairLadder.as_view()),
    path("clubs/<slug:club>/ratings/<int:player>/", ratings.RatingHistory.as_view()),
    path("clubs/<slug:club>/imports/", files.ImportList.as_view()),
    path("clubs/<slug:club>/imports/<int:batch>/", files.ImportDetail.as_view()),
    path("clubs/<slug:club>/exports/<slug:what>.<slug:file_format>", files.ClubExport.as_view()),
    path(
        f"{_COMPETITION}exports/<slug:what>.<slug:file_format>", files.CompetitionExport.as_view()
    ),
    path(f"{_COMPETITION}bracket/", brackets.StartBracket.as_view()),
    path(f"{_COMPETITION}bracket.<slug:file_format>", brackets.BracketFile.as_view()),
]
