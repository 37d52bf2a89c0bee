from django.urls import path

from leagues.mail import api, views

site = [
    path("stop/<key>/", views.stop_mail, name="stop-mail"),
]

club = [
    path("manage/mail/", views.club_mail, name="club-mail"),
    path("manage/links/", views.personal_links, name="personal-links"),
    path("manage/players/<int:player>/link/", views.personal_link, name="personal-link"),
    path("manage/players/<int:player>/link/replace/", views.replace_link, name="replace-link"),
]

club_api = [
    path("mail/", api.Mail.as_view()),
    path("players/<int:player>/link/", api.Link.as_view()),
]
