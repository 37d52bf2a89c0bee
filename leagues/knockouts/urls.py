from django.urls import path

from leagues.knockouts import api
from leagues.knockouts.views import bracket, field, preparing

competition = [
    path("bracket/embed/", bracket.embed, name="embed-bracket"),
    path("bracket.<slug:file_format>", bracket.download, name="download-bracket"),
    path("manage/bracket/settings/", preparing.settings, name="bracket-settings"),
    path("manage/bracket/start/", preparing.start, name="start-bracket"),
    path("manage/bracket/playoffs/", preparing.playoffs, name="playoffs"),
    path("manage/bracket/seeds/", field.seeds, name="bracket-seeds"),
    path("manage/bracket/seeds/order/", field.reorder, name="order-seeds"),
    path("manage/bracket/check-in/", field.check_in, name="bracket-check-in"),
    path("manage/bracket/partners/", field.partners, name="draw-partners"),
    path("manage/bracket/pools/", field.pools, name="deal-pools"),
]

competition_api = [
    path("bracket/", api.StartBracket.as_view()),
    path("bracket.<slug:file_format>", api.BracketFile.as_view()),
]
