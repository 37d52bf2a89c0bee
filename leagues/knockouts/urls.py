from django.urls import path

from leagues.knockouts import api, setup_api, tie_api, tie_views, views
from leagues.knockouts.consolation import api as consolation_api
from leagues.knockouts.consolation import views as consolation_views

competition = [
    path("bracket/embed/", views.embed, name="embed-bracket"),
    path("bracket.<slug:file_format>", views.download, name="download-bracket"),
    path("manage/bracket/", views.manage, name="manage-bracket"),
    path("manage/bracket/settings/", views.settings, name="bracket-settings"),
    path("manage/bracket/consolation/", consolation_views.left_out, name="consolation-bracket"),
    path("manage/bracket/start/", views.start, name="start-bracket"),
    path("manage/bracket/tie/", tie_views.decide_cut, name="decide-cut"),
    path("manage/bracket/playoffs/", views.playoffs, name="playoffs"),
    path("manage/bracket/seeds/", views.seeds, name="bracket-seeds"),
    path("manage/bracket/seeds/order/", views.reorder, name="order-seeds"),
    path("manage/bracket/partners/", views.partners, name="draw-partners"),
    path("manage/bracket/pools/", views.pools, name="deal-pools"),
]

competition_api = [
    path("blind-draw/", setup_api.BlindDraw.as_view()),
    path("pools/", setup_api.Pools.as_view()),
    path("knockout/", setup_api.Knockout.as_view()),
    path("bracket/ties/", tie_api.CutTies.as_view()),
    path("bracket/", api.StartBracket.as_view()),
    path("bracket.<slug:file_format>", api.BracketFile.as_view()),
    path("consolation/", consolation_api.OneConsolation.as_view()),
]
