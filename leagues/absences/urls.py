from django.urls import path

from leagues.absences import api, views

site = [
    path("me/<key>/", views.personal_page, name="personal-page"),
]

club = [
    path("manage/substitutes/", views.substitutes, name="substitutes"),
    path("manage/substitutes/<int:player>/off/", views.unlist_substitute, name="unlist-substitute"),
]

competition = [
    path("manage/absences/", views.absences, name="absences"),
    path("manage/absences/away/", views.away, name="mark-away"),
    path("manage/absences/coming/", views.coming, name="mark-coming"),
    path("manage/absences/yes/", views.said_yes, name="said-yes"),
    path("manage/absences/no/", views.said_no, name="said-no"),
    path("manage/absences/forget/", views.forget_answer, name="forget-answer"),
    path("manage/absences/ask/", views.ask_by_email, name="ask-substitutes"),
]

club_api = [
    path("substitutes/", api.Candidates.as_view()),
    path("substitutes/<int:player>/", api.OneCandidate.as_view()),
]

competition_api = [
    path("absence-settings/", api.Settings.as_view()),
    path("nights/<date:night>/absences/", api.Absences.as_view()),
    path("nights/<date:night>/absences/<int:player>/", api.OneAbsence.as_view()),
    path("nights/<date:night>/free/", api.Free.as_view()),
    path("nights/<date:night>/answers/<int:player>/", api.Answer.as_view()),
    path("nights/<date:night>/asking/", api.Asking.as_view()),
]
