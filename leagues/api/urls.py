"""The addresses of the league API, under /api/v1/."""

from django.urls import path

from leagues.api import (
    backups,
    brackets,
    clubs,
    competitions,
    erasing,
    files,
    matches,
    ratings,
    stages,
)

_CLUB = "clubs/<slug:club>/"
_COMPETITION = f"{_CLUB}competitions/<slug:competition>/"
_STAGE = f"{_COMPETITION}stages/<int:stage>/"
_MATCH = f"{_STAGE}matches/<int:match>/"

urlpatterns = [
    path("clubs/", clubs.Clubs.as_view()),
    path("restore/", backups.Restore.as_view()),
    path(_CLUB, clubs.OneClub.as_view()),
    path(f"{_CLUB}backup/", backups.Backup.as_view()),
    path(f"{_CLUB}players/", clubs.Players.as_view()),
    path(f"{_CLUB}players/<int:player>/", clubs.OnePlayer.as_view()),
    path(f"{_CLUB}players/<int:player>/erasure/", erasing.Erasure.as_view()),
    path(f"{_CLUB}partnerships/", clubs.Partnerships.as_view()),
    path(f"{_CLUB}house-rules/", clubs.SavedRules.as_view()),
    path(f"{_CLUB}competitions/", competitions.Competitions.as_view()),
    path(_COMPETITION, competitions.OneCompetition.as_view()),
    path(f"{_COMPETITION}entries/", competitions.Entries.as_view()),
    path(f"{_COMPETITION}entries/<int:entry>/withdrawal/", competitions.Withdrawal.as_view()),
    path(f"{_COMPETITION}standings/", stages.Table.as_view()),
    path(f"{_COMPETITION}matches/", matches.Matches.as_view()),
    path(f"{_STAGE}rounds/", stages.Rounds.as_view()),
    path(f"{_STAGE}rounds/<int:round>/state/", stages.RoundState.as_view()),
    path(_MATCH, matches.OneMatch.as_view()),
    path(f"{_MATCH}games/", matches.StartGames.as_view()),
    path(f"{_MATCH}score/", matches.Score.as_view()),
    path(f"{_MATCH}forfeit/", matches.Forfeit.as_view()),
    path(f"{_MATCH}reset/", matches.Reset.as_view()),
    path(f"{_MATCH}confirm/", matches.Confirm.as_view()),
    path(f"{_CLUB}ratings/", ratings.PlayerLadder.as_view()),
    path(f"{_CLUB}ratings/pairs/", ratings.PairLadder.as_view()),
    path(f"{_CLUB}ratings/<int:player>/", ratings.RatingHistory.as_view()),
    path(f"{_CLUB}imports/", files.ImportList.as_view()),
    path(f"{_CLUB}imports/<int:batch>/", files.ImportDetail.as_view()),
    path(f"{_CLUB}exports/<slug:what>.<slug:file_format>", files.ClubExport.as_view()),
    path(
        f"{_COMPETITION}exports/<slug:what>.<slug:file_format>", files.CompetitionExport.as_view()
    ),
    path(f"{_COMPETITION}bracket/", brackets.StartBracket.as_view()),
    path(f"{_COMPETITION}bracket.<slug:file_format>", brackets.BracketFile.as_view()),
]
