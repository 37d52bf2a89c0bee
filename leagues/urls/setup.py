"""Setting up a club and its competitions."""

from django.urls import path

from leagues.views import (
    backups,
    clubs,
    competitions,
    entries,
    log,
    match_desk,
    members,
    organisers,
    scheduling,
)

_PLAYER = "manage/players/<int:player>/"
_ORGANISER = "manage/organisers/<int:membership>/"
_ENTRY = "manage/entries/<int:entry>/"
_STAGE = "manage/settings/<int:stage>/"
_ROUND = "manage/schedule/<int:stage>/round/<int:round>/"
_MATCH = "manage/schedule/<int:stage>/match/<int:match>/"

site = [
    path("clubs/new/", clubs.new_club, name="new-club"),
    path("clubs/restore/", backups.restore, name="restore-club"),
    path("clubs/restore/<int:copy>/", backups.safety_copy, name="safety-copy"),
    path("clubs/restore/<int:copy>/download/", backups.download_copy, name="download-copy"),
    path("clubs/restore/<int:copy>/delete/", backups.delete_copy, name="delete-copy"),
    path("invitation/<key>/", organisers.accept, name="invitation"),
]

club = [
    path("", clubs.front_page, name="club"),
    path("join/<key>/", clubs.follow_private_link, name="private-link"),
    path("players/", members.directory, name="players"),
    path("manage/", members.manage, name="club-manage"),
    path(_PLAYER, members.edit, name="edit-player"),
    path(f"{_PLAYER}merge/", members.merge, name="merge-player"),
    path(f"{_PLAYER}remove/", members.remove, name="remove-player"),
    path(f"{_PLAYER}erase/", members.erase, name="erase-player"),
    path("manage/organisers/", organisers.listing, name="organisers"),
    path("manage/organisers/invite/", organisers.invite, name="invite"),
    path(
        "manage/organisers/invitations/<int:invitation>/revoke/",
        organisers.revoke_invitation,
        name="revoke-invitation",
    ),
    path(f"{_ORGANISER}remove/", organisers.remove, name="remove-organiser"),
    path(f"{_ORGANISER}hand-over/", organisers.hand_over, name="hand-over"),
    path("manage/settings/", clubs.settings, name="club-settings"),
    path("manage/settings/backup/", backups.download, name="club-backup"),
    path("manage/settings/listing/", clubs.listing, name="club-listing"),
    path("manage/settings/link/", clubs.revoke_private_link, name="revoke-private-link"),
    path("manage/settings/delete/", clubs.delete_club, name="delete-club"),
    path("manage/log/", log.log, name="club-log"),
    path("manage/new/", competitions.choose_template, name="choose-template"),
    path("manage/new/<slug:template>/", competitions.new, name="new-competition"),
]

competition = [
    path("manage/entries/", entries.listing, name="manage-entries"),
    path("manage/entries/divisions/", entries.divisions, name="divisions"),
    path(_ENTRY, entries.edit, name="manage-entry"),
    path(f"{_ENTRY}withdraw/", entries.withdraw, name="withdraw"),
    path(f"{_ENTRY}rejoin/", entries.rejoin, name="rejoin"),
    path(f"{_ENTRY}replace/", entries.replace, name="replace-entry"),
    path(f"{_ENTRY}remove/", entries.remove, name="remove-entry"),
    path(f"{_ENTRY}adjust/", entries.adjust, name="adjust"),
    path(f"{_ENTRY}adjust/<int:adjustment>/", entries.remove_adjustment, name="remove-adjustment"),
    path(f"{_ENTRY}total/", entries.night_total, name="night-total"),
    path(f"{_ENTRY}total/<int:total>/", entries.remove_night_total, name="remove-night-total"),
    path("manage/schedule/", scheduling.schedule, name="manage-schedule"),
    path("manage/schedule/refit/", scheduling.refit, name="refit-schedule"),
    path(f"{_ROUND}move/", scheduling.move_round, name="move-round"),
    path(f"{_ROUND}call-off/", scheduling.skip_night, name="skip-night"),
    path(_MATCH, match_desk.desk, name="manage-match"),
    path(f"{_MATCH}pad/", match_desk.open_pad, name="open-pad"),
    path(f"{_MATCH}forfeit/", match_desk.forfeit, name="forfeit"),
    path(f"{_MATCH}reset/", match_desk.reset, name="reset-match"),
    path(f"{_MATCH}confirm/", match_desk.confirm, name="confirm-match"),
    path(f"{_MATCH}postpone/", match_desk.postpone, name="postpone"),
    path("manage/settings/", competitions.settings, name="manage-settings"),
    path("manage/settings/copy/", competitions.copy, name="copy-competition"),
    path("manage/settings/delete/", competitions.delete, name="delete-competition"),
    path(f"{_STAGE}game/", competitions.pick_rules, name="pick-rules"),
    path(f"{_STAGE}rules/", competitions.edit_rules, name="stage-rules"),
    path(f"{_STAGE}length/", competitions.match_length, name="match-length"),
    path(f"{_STAGE}ranking/", competitions.ranking, name="stage-ranking"),
    path("manage/log/", log.log, name="competition-log"),
]
