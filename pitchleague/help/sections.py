"""Which section of the help each page of the site links to."""

from django.urls import reverse

# A file of docs/ without its ending, and a heading's anchor: the names of the routes it explains.
# A button's route is here too, since it can answer with a question or a refusal.
SECTIONS = {
    "": "help help-page",
    "absences#personal-links": "personal-links personal-link replace-link",
    "absences#email": "club-mail stop-mail",
    "absences#the-list-of-substitutes": "substitutes unlist-substitute",
    "absences#when-someone-cant-make-it": """absences mark-away mark-coming said-yes said-no
        forget-answer ask-substitutes""",
    "backup#restoring": "restore-club",
    "backup#safety-copies": "safety-copy delete-copy delete-club delete-competition",
    "fees#changing-a-fee": "fee-settings fees-off",
    "fees#expenses-and-other-income": "cash-line strike-line",
    "fees#named-prizes": "add-prize named-prize remove-prize",
    "fees#next-season": "carry-over",
    "fees#paying-prizes": "pay-prize",
    "fees#the-rolling-pot": "pot-won",
    "fees#what-is-owed": "fees fee-account own-fee fee-tick strike-out",
    "files#the-preview": "import-preview",
    "files#two-spellings-of-one-name": "merge-player merge-entry",
    "files#undoing-an-import": "undo-import",
    "files#what-can-be-imported": "club-files competition-files",
    "first-season#make-your-account": "first-organiser sign-up",
    "first-season#start-next-season": "copy-competition",
    "first-season#start-your-club": "new-club",
    "following#if-you-cant-make-it": "personal-page",
    "following#on-a-phone": "club private-link players my-night entry schedule live-tables match",
    "following#on-paper": """printables print-seating print-slips print-schedule print-standings
        print-sheets""",
    "following#on-the-halls-screen": "tv",
    "following#signing-up": "sign-up-form own-sign-up",
    "laptop#a-forgotten-password": "laptop-password",
    "laptop#backups-and-safety-copies": "laptop-copies laptop-restore",
    "laptop#getting-phones-connected": "laptop laptop-open laptop-poster",
    "laptop#when-the-address-changes": "laptop-forget-printed",
    "messages#calling-off-a-night": "call-off",
    "messages#if-the-night-is-back-on": "put-back-on",
    "messages#notices": "manage-messages take-down-notice",
    "messages#sending-a-message": "write-to-everyone night-message notice-message",
    "messages#when-and-where": """about-club about-competition manage-nights night-details
        match-when-and-where""",
    "night": "manage night-options",
    "night#a-result-corrected-after-the-draw": "keep-draw",
    "night#at-the-door": """check-in check-out walk-in substitute end-substitute
        take-back-substitute""",
    "night#charts-without-a-club": "chart",
    "night#during-a-round": "run-round move-table",
    "night#finish-the-night": "finish-night",
    "night#needs-attention": "let-stand",
    "night#open-play": "open-night free-table start-open-game cancel-open-game",
    "night#paper-slips": "slips",
    "night#someone-leaves-in-mid-game": "leave-table take-back-leaving",
    "night#someone-needs-to-stay-at-one-table": "pin",
    "night#the-draw": "draw publish-draw shuffle-draw take-back-draw",
    "organising#divisions": "divisions",
    "organising#house-rules": """club-rules manage-house-rules house-rules stage-sheet pick-rules
        stage-rules""",
    "organising#players": "club-manage edit-player remove-player",
    "organising#results": """manage-match whole-match open-pad forfeit reset-match confirm-match
        match-length""",
    "organising#share-the-work": "organisers invite invitation revoke-invitation hand-over",
    "organising#start-a-club": "club-settings",
    "organising#start-a-league-or-event": """choose-template new-competition manage-settings
        club-competitions club-start""",
    "organising#the-log": "club-log competition-log",
    "organising#the-schedule": "manage-schedule move-round postpone",
    "organising#when-people-come-and-go": """manage-entries manage-entry withdraw rejoin
        replace-entry remove-entry""",
    "organising#your-account": """account sign-in sign-out change-password
        forgotten-password reset-password new-token revoke-token start your-clubs""",
    "privacy#choose-who-can-open-your-club": "club-listing",
    "privacy#in-a-private-club": "revoke-private-link",
    "privacy#when-a-player-asks-to-be-forgotten": "erase-player",
    "privacy#when-an-organiser-leaves": "remove-organiser",
    "race#setting-it-up": "manage-race",
    "ratings": "ratings pair-ratings even-partnerships ratings-explained",
    "ratings#which-games-count": "rating-settings",
    "rules": "presets how-to-play preset-rules game-rules",
    "rules#asking-the-referee": "referee game-referee house-rules-referee stage-referee",
    "rules#writing-house-rules": "house-rules-add house-rules-edit house-rules-delete",
    "scoring#entering-a-hand": "pad pad-offline pad-form game game-confirm",
    "scoring#for-the-organiser": """table-cards revoke-code play-on revoke-removed-link revoke-card
        manage-match-link""",
    "scoring#opening-a-game": """home new-game game-next game-share game-revoke night-code
        table-card match-link""",
    "scoring#two-phones-at-one-table": "game-review",
    "sign-up": "sign-ups sign-up-poster sign-up-seen-to",
    "sign-up#held-places": "let-in-sign-up delete-sign-up",
    "sign-up#names-that-the-club-already-has": "settle-sign-up settle-exact-sign-ups",
    "sign-up#someone-wants-a-partner": "pair-sign-up",
    "standings#columns": "competition cross-table",
    "standings#one-night": "by-night",
    "standings#points-from-the-organiser": """adjust remove-adjustment night-total
        remove-night-total""",
    "standings#ranking": "stage-ranking manage-ties",
    "statistics": "club-statistics season-statistics",
    "statistics#a-nights-highlights": "recap",
    "statistics#figures-for-each-game": "player partnership",
    "tournaments#a-consolation": "consolation-bracket",
    "tournaments#before-the-start": """manage-bracket bracket-settings start-bracket bracket-seeds
        order-seeds draw-partners""",
    "tournaments#plan-the-day": "plan-day choose-plan",
    "tournaments#pools-swiss-rounds-and-playoffs": "playoffs decide-cut deal-pools",
    "tournaments#the-table-queue": "table-count pause-tables",
}
SECTION_OF_ROUTE = {route: each for each, routes in SECTIONS.items() for route in routes.split()}


def section_address(section: str) -> str:
    """Of "night#the-draw", "night", or "" for the index."""
    page, mark, anchor = section.partition("#")
    return (reverse("help-page", args=[page]) if page else reverse("help")) + mark + anchor


def help_address(route: str | None) -> str:
    """The index, for a route with no section."""
    return section_address(SECTION_OF_ROUTE.get(route or "", ""))
