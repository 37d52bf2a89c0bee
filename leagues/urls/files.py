"""Files in and out."""

from django.urls import path

from leagues.views import downloads, imports

site = [
    path("samples/<slug:name>.<slug:file_format>", downloads.sample, name="sample-file"),
]
club = [
    path("manage/files/", imports.files, name="club-files"),
    path("manage/files/<slug:what>.<slug:file_format>", downloads.download, name="club-export"),
    path("manage/files/<uuid:upload>/", imports.preview, name="import-preview"),
    path("manage/files/<int:batch>/undo/", imports.undo, name="undo-import"),
]
competition = [
    path("manage/files/", imports.files, name="competition-files"),
    path("manage/files/<slug:what>.<slug:file_format>", downloads.download, name="export"),
]
