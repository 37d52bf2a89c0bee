from django.urls import path

from leagues.matches import api, substitutes, table_cards_api
from leagues.matches.views import results, table_cards, whole_match

site = [
    path("t/", table_cards.night_code, name="night-code"),
    path("t/<slug:key>/", table_cards.table_card, name="table-card"),
    path("m/<slug:key>/", table_cards.match_link, name="match-link"),
]

_MATCH = "manage/schedule/<int:stage>/match/<int:match>/"
competition = [
    path(_MATCH, results.desk, name="manage-match"),
    path(f"{_MATCH}whole/", whole_match.whole_match, name="whole-match"),
    path(f"{_MATCH}pad/", results.open_pad, name="open-pad"),
    path(f"{_MATCH}forfeit/", results.forfeit, name="forfeit"),
    path(f"{_MATCH}reset/", results.reset, name="reset-match"),
    path(f"{_MATCH}confirm/", results.confirm, name="confirm-match"),
    path(f"{_MATCH}postpone/", results.postpone, name="postpone"),
    path("manage/cards/", table_cards.cards, name="table-cards"),
    path("manage/cards/print.pdf", table_cards.printed_cards, name="table-cards-pdf"),
    path("manage/cards/code/", table_cards.revoke_code, name="revoke-code"),
    path("manage/cards/play-on/", table_cards.play_on, name="play-on"),
    path(
        "manage/cards/game/<uuid:game_id>/revoke/",
        table_cards.revoke_old_link,
        name="revoke-removed-link",
    ),
    path("manage/cards/<int:table>/revoke/", table_cards.revoke_card, name="revoke-card"),
    path(
        "manage/cards/match/<int:stage>/<int:match>/",
        results.scoring_link,
        name="manage-match-link",
    ),
]

_SUBSTITUTES = "nights/<date:night>/substitutes/"
competition_api = [
    path(_SUBSTITUTES, substitutes.Substitutes.as_view()),
    path(f"{_SUBSTITUTES}<int:player>/", substitutes.Substitute.as_view()),
    path(f"{_SUBSTITUTES}<int:player>/take-back/", substitutes.TakeBack.as_view()),
    path("cards/", table_cards_api.Cards.as_view()),
    path("cards/play-on/", table_cards_api.PlayOn.as_view()),
    path("cards/<int:table>/revoke/", table_cards_api.RevokeCard.as_view()),
    path("nights/<date:night>/code/", table_cards_api.NightCode.as_view()),
    path("games/<uuid:game_id>/link/", table_cards_api.RemovedLink.as_view()),
    path("stages/<int:stage>/matches/<int:match>/link/", table_cards_api.MatchLink.as_view()),
    path("matches/", api.Matches.as_view()),
    path("stages/<int:stage>/matches/<int:match>/", api.OneMatch.as_view()),
    path("stages/<int:stage>/matches/<int:match>/games/", api.StartGames.as_view()),
    path("stages/<int:stage>/matches/<int:match>/score/", api.Score.as_view()),
    path("stages/<int:stage>/matches/<int:match>/forfeit/", api.Forfeit.as_view()),
    path("stages/<int:stage>/matches/<int:match>/reset/", api.Reset.as_view()),
    path("stages/<int:stage>/matches/<int:match>/confirm/", api.Confirm.as_view()),
]
