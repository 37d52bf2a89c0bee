from django.urls import path

from leagues.clubs import api, views

_ORGANISER = "manage/organisers/<int:membership>"
_INVITATION = "manage/organisers/invitations/<int:invitation>"

site = [
    path("clubs/new/", views.new_club, name="new-club"),
    path("invitation/<key>/", views.accept_invitation, name="invitation"),
]

club = [
    path("", views.front_page, name="club"),
    path("join/<key>/", views.follow_private_link, name="private-link"),
    path("players/", views.player_list, name="players"),
    path("manage/", views.manage_players, name="club-manage"),
    path("manage/players/<int:player>/", views.edit_player, name="edit-player"),
    path("manage/players/<int:player>/remove/", views.remove_player, name="remove-player"),
    path("manage/players/<int:player>/erase/", views.erase_player, name="erase-player"),
    path("manage/organisers/", views.organiser_list, name="organisers"),
    path("manage/organisers/invite/", views.invite, name="invite"),
    path(f"{_INVITATION}/revoke/", views.revoke_invitation, name="revoke-invitation"),
    path(f"{_ORGANISER}/remove/", views.remove_organiser, name="remove-organiser"),
    path(f"{_ORGANISER}/hand-over/", views.hand_over, name="hand-over"),
    path("manage/settings/", views.club_settings, name="club-settings"),
    path("manage/settings/listing/", views.set_listed, name="club-listing"),
    path("manage/settings/link/", views.revoke_private_link, name="revoke-private-link"),
    path("manage/log/", views.change_log, name="club-log"),
    path("rules/", views.club_rules, name="club-rules"),
    path("rules/<int:house_rules>/", views.rules_sheet, name="house-rules"),
    path("rules/<int:house_rules>/referee/", views.saved_referee, name="house-rules-referee"),
    path("rules/manage/", views.manage_rules, name="manage-house-rules"),
    path("rules/manage/new/", views.add_rules, name="house-rules-add"),
    path("rules/manage/<int:house_rules>/", views.edit_rules, name="house-rules-edit"),
    path("rules/manage/<int:house_rules>/delete/", views.delete_rules, name="house-rules-delete"),
]

competition = [
    path("manage/log/", views.change_log, name="competition-log"),
    path("rules/<int:stage>/", views.stage_sheet, name="stage-sheet"),
    path("rules/<int:stage>/referee/", views.stage_referee, name="stage-referee"),
]

site_api = [
    path("clubs/", api.Clubs.as_view()),
]

club_api = [
    path("", api.OneClub.as_view()),
    path("players/", api.Players.as_view()),
    path("players/<int:player>/", api.OnePlayer.as_view()),
    path("players/<int:player>/erasure/", api.Erasure.as_view()),
    path("private-link/", api.PrivateLink.as_view()),
    path("house-rules/<int:house_rules>/", api.OneSavedRules.as_view()),
    path("partnerships/", api.Partnerships.as_view()),
    path("house-rules/", api.SavedRules.as_view()),
]

competition_api = [
    path("log/", api.Log.as_view()),
]
