from django.urls import path

from leagues.notices import api, views

club = [
    path("manage/settings/about/", views.edit_about, name="about-club"),
]

_NOTICE = "manage/messages/notices/<int:notice>/"
competition = [
    path("statistics/<date:night>/report.pdf", views.printed_report, name="report-pdf"),
    path("manage/messages/", views.messages, name="manage-messages"),
    path("manage/messages/about/", views.edit_about, name="about-competition"),
    path("manage/messages/write/", views.write, name="write-to-everyone"),
    path("manage/messages/nights/<date:night>/", views.about_a_night, name="night-message"),
    path(_NOTICE, views.about_a_notice, name="notice-message"),
    path(f"{_NOTICE}take-down/", views.take_down, name="take-down-notice"),
    path(
        "manage/schedule/<int:stage>/match/<int:match>/when-and-where/",
        views.edit_match,
        name="match-when-and-where",
    ),
]

club_api = [
    path("about/", api.AboutView.as_view()),
]

competition_api = [
    path("about/", api.AboutView.as_view()),
    path("email/", api.EmailEveryone.as_view()),
    path("notices/", api.Notices.as_view()),
    path("notices/<int:notice>/", api.OneNotice.as_view()),
    path("notices/<int:notice>/message/", api.NoticeMessage.as_view()),
    path("nights/<date:night>/message/", api.NightMessage.as_view()),
    path("nights/<date:night>/report/", api.Report.as_view()),
    path("nights/<date:night>/report/pdf/", api.PrintedReport.as_view()),
    path("stages/<int:stage>/matches/<int:match>/when-and-where/", api.WhenAndWhere.as_view()),
]
