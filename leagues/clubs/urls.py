from django.urls import path

from leagues.clubs import api
from leagues.clubs.views import clubs, house_rules, organisers, players

site = [
    path("clubs/new/", clubs.new_club, name="new-club"),
    path("invitation/<key>/", organisers.accept, name="invitation"),
]

club = [
    path("", clubs.front_page, name="club"),
    path("join/<key>/", clubs.follow_private_link, name="private-link"),
    path("players/", players.directory, name="players"),
    path("manage/", players.manage, name="club-manage"),
    path("manage/players/<int:player>/", players.edit, name="edit-player"),
    path("manage/players/<int:player>/merge/", players.merge, name="merge-player"),
    path("manage/players/<int:player>/remove/", players.remove, name="remove-player"),
    path("manage/players/<int:player>/erase/", players.erase, name="erase-player"),
    path("manage/organisers/", organisers.listing, name="organisers"),
    path("manage/organisers/invite/", organisers.invite, name="invite"),
    path(
        "manage/organisers/invitations/<int:invitation>/revoke/",
        organisers.revoke_invitation,
        name="revoke-invitation",
    ),
    path("manage/organisers/<int:membership>/remove/", organisers.remove, name="remove-organiser"),
    path("manage/organisers/<int:membership>/hand-over/", organisers.hand_over, name="hand-over"),
    path("manage/settings/", clubs.settings, name="club-settings"),
    path("manage/settings/listing/", clubs.listing, name="club-listing"),
    path("manage/settings/link/", clubs.revoke_private_link, name="revoke-private-link"),
    path("manage/log/", clubs.log, name="club-log"),
    path("rules/", house_rules.club_rules, name="club-rules"),
    path("rules/<int:house_rules>/", house_rules.sheet, name="house-rules"),
    path("rules/<int:house_rules>/referee/", house_rules.saved_referee, name="house-rules-referee"),
    path("rules/manage/new/", house_rules.add, name="house-rules-add"),
    path("rules/manage/<int:house_rules>/", house_rules.edit, name="house-rules-edit"),
    path("rules/manage/<int:house_rules>/delete/", house_rules.delete, name="house-rules-delete"),
]

competition = [
    path("manage/log/", clubs.log, name="competition-log"),
    path("rules/<int:stage>/", house_rules.stage_sheet, name="stage-sheet"),
    path("rules/<int:stage>/referee/", house_rules.stage_referee, name="stage-referee"),
]

site_api = [
    path("clubs/", api.Clubs.as_view()),
]

club_api = [
    path("", api.OneClub.as_view()),
    path("players/", api.Players.as_view()),
    path("players/<int:player>/", api.OnePlayer.as_view()),
    path("players/<int:player>/erasure/", api.Erasure.as_view()),
    path("partnerships/", api.Partnerships.as_view()),
    path("house-rules/", api.SavedRules.as_view()),
]
