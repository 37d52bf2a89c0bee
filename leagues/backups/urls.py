from django.urls import path

from leagues.backups import api, views

site = [
    path("clubs/restore/", views.restore, name="restore-club"),
    path("clubs/restore/<int:copy>/", views.safety_copy, name="safety-copy"),
    path("clubs/restore/<int:copy>/download/", views.download_copy, name="download-copy"),
    path("clubs/restore/<int:copy>/delete/", views.delete_copy, name="delete-copy"),
]

club = [
    path("manage/settings/backup/", views.download, name="club-backup"),
    path("manage/settings/delete/", views.delete_club, name="delete-club"),
]

competition = [path("manage/settings/delete/", views.delete_competition, name="delete-competition")]

site_api = [path("restore/", api.Restore.as_view())]

club_api = [path("backup/", api.Backup.as_view())]

competition_api = [path("deletion/", api.Deletion.as_view())]
