from django.urls import path

from leagues.files import api, views

site = [path("samples/<slug:name>.<slug:file_format>", views.sample, name="sample-file")]

club = [
    path("manage/files/", views.files, name="club-files"),
    path("manage/files/<slug:what>.<slug:file_format>", views.download, name="club-export"),
    path("manage/files/<uuid:upload>/", views.preview, name="import-preview"),
    path("manage/files/<int:batch>/undo/", views.undo, name="undo-import"),
]

competition = [
    path("manage/files/", views.files, name="competition-files"),
    path("manage/files/<slug:what>.<slug:file_format>", views.download, name="export"),
]

club_api = [
    path("imports/", api.ImportList.as_view()),
    path("imports/<int:batch>/", api.ImportDetail.as_view()),
    path("exports/<slug:what>.<slug:file_format>", api.ClubExport.as_view()),
]

competition_api = [path("exports/<slug:what>.<slug:file_format>", api.CompetitionExport.as_view())]
