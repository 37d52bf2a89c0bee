from django.urls import path

from leagues.views import doors, table_cards

site = [
    path("t/", doors.night_code, name="night-code"),
    path("t/<slug:key>/", doors.table_card, name="table-card"),
    path("m/<slug:key>/", doors.match_link, name="match-link"),
]

competition = [
    path("manage/cards/", table_cards.cards, name="table-cards"),
    path("manage/cards/print.pdf", table_cards.printed_cards, name="table-cards-pdf"),
    path("manage/cards/code/", table_cards.revoke_code, name="revoke-code"),
    path("manage/cards/play-on/", table_cards.play_on, name="play-on"),
    path(
        "manage/cards/game/<uuid:game_id>/revoke/",
        table_cards.revoke_removed_link,
        name="revoke-removed-link",
    ),
    path("manage/cards/<int:table>/revoke/", table_cards.revoke_card, name="revoke-card"),
    path(
        "manage/cards/match/<int:stage>/<int:match>/",
        table_cards.match_link,
        name="manage-match-link",
    ),
]
