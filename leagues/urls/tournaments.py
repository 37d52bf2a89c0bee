"""The bracket, and the director's pages."""

from django.urls import path

from leagues.views import bracket
from leagues.views.director import desk, field, preparing

competition = [
    path("bracket/embed/", bracket.embed, name="embed-bracket"),
    path("bracket.<slug:file_format>", bracket.download, name="download-bracket"),
    path("manage/bracket/", desk.page, name="manage-bracket"),
    path("manage/bracket/live/", desk.live, name="manage-bracket-live"),
    path("manage/bracket/pause/", desk.pause, name="pause-tables"),
    path("manage/bracket/seating/", desk.arrangements, name="bracket-seating"),
    path("manage/bracket/settings/", preparing.settings, name="bracket-settings"),
    path("manage/bracket/start/", preparing.start, name="start-bracket"),
    path("manage/bracket/playoffs/", preparing.playoffs, name="playoffs"),
    path("manage/bracket/seeds/", field.seeds, name="bracket-seeds"),
    path("manage/bracket/seeds/order/", field.reorder, name="order-seeds"),
    path("manage/bracket/check-in/", field.check_in, name="bracket-check-in"),
    path("manage/bracket/partners/", field.partners, name="draw-partners"),
    path("manage/bracket/pools/", field.pools, name="deal-pools"),
]
