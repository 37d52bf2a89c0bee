"""A club's house rules."""

from django.urls import path

from leagues.views import rules

club = [
    path("rules/", rules.club_rules, name="club-rules"),
    path("rules/<int:house_rules>/", rules.sheet, name="house-rules"),
    path("rules/<int:house_rules>/referee/", rules.saved_referee, name="house-rules-referee"),
    path("rules/manage/new/", rules.add, name="house-rules-add"),
    path("rules/manage/<int:house_rules>/", rules.edit, name="house-rules-edit"),
    path("rules/manage/<int:house_rules>/delete/", rules.delete, name="house-rules-delete"),
]

competition = [
    path("rules/<int:stage>/", rules.stage_sheet, name="stage-sheet"),
    path("rules/<int:stage>/referee/", rules.stage_referee, name="stage-referee"),
]
