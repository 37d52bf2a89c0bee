"""For each form in tests/every_form.py, the API operation that does the same, or why none does."""

_CLUB = "clubs/<>/"
_SEASON = f"{_CLUB}competitions/<>/"
_STAGE = f"{_SEASON}stages/<>/"
_MATCH = f"{_STAGE}matches/<>/"
_NIGHT = f"{_SEASON}nights/<>/"
_ENTRY = f"{_SEASON}entries/<>/"

# An operation under /api/v1/, and the routes of the forms that it stands for.
COUNTERPARTS = {
    "POST games/": "new-game",
    "POST games/<>/hands/": "pad-form",
    "POST games/<>/settle/": "game-review",
    "POST clubs/": "new-club",
    "POST restore/": "restore-club",
    # A club
    f"PATCH {_CLUB}": "club-settings club-listing",
    f"POST {_CLUB}private-link/": "revoke-private-link",
    f"POST {_CLUB}players/": "club-manage",
    f"PATCH {_CLUB}players/<>/": "edit-player",
    f"DELETE {_CLUB}players/<>/": "remove-player",
    f"POST {_CLUB}players/<>/merge/": "merge-player",
    f"POST {_CLUB}players/<>/erasure/": "erase-player",
    f"POST {_CLUB}players/<>/link/": "replace-link",
    f"POST {_CLUB}house-rules/": "house-rules-add",
    f"PATCH {_CLUB}house-rules/<>/": "house-rules-edit",
    f"DELETE {_CLUB}house-rules/<>/": "house-rules-delete",
    f"PUT {_CLUB}ratings/spread/": "rating-settings",
    f"POST {_CLUB}imports/": "club-files competition-files import-preview",
    f"DELETE {_CLUB}imports/<>/": "undo-import",
    # A competition
    f"POST {_CLUB}competitions/": "new-competition",
    f"PATCH {_SEASON}": "manage-settings sign-ups",
    f"POST {_SEASON}copy/": "copy-competition",
    f"POST {_SEASON}deletion/": "delete-competition",
    f"PATCH {_STAGE}": "pick-rules stage-rules match-length stage-ranking",
    f"PATCH {_SEASON}race/": "manage-race",
    f"POST {_STAGE}ties/": "manage-ties",
    f"POST {_SEASON}entries/": "manage-entries",
    f"POST {_SEASON}divisions/": "divisions",
    f"PATCH {_ENTRY}": "manage-entry pin",
    f"DELETE {_ENTRY}": "remove-entry",
    f"PUT {_ENTRY}withdrawal/": "withdraw",
    f"DELETE {_ENTRY}withdrawal/": "rejoin",
    f"POST {_ENTRY}merge/": "merge-entry",
    f"POST {_ENTRY}replacement/": "replace-entry",
    f"POST {_ENTRY}points/": "adjust",
    f"DELETE {_ENTRY}points/<>/": "remove-adjustment",
    f"PUT {_ENTRY}totals/<>/": "night-total",
    f"DELETE {_ENTRY}totals/<>/": "remove-night-total",
    # Rounds and matches
    f"POST {_STAGE}rounds/": "manage-schedule",
    f"PATCH {_STAGE}rounds/<>/": "move-round",
    f"POST {_STAGE}rounds/<>/clock/": "run-round",
    f"POST {_STAGE}draw/": "draw publish-draw",
    f"POST {_STAGE}draw/shuffle/": "shuffle-draw",
    f"DELETE {_STAGE}draw/": "take-back-draw",
    f"PATCH {_MATCH}": "postpone",
    f"POST {_MATCH}games/": "open-pad game-next",
    f"POST {_MATCH}score/": "manage-match whole-match slips",
    f"POST {_MATCH}forfeit/": "forfeit",
    f"POST {_MATCH}reset/": "reset-match",
    f"POST {_MATCH}confirm/": "confirm-match let-stand game-confirm",
    f"POST {_MATCH}leave/": "leave-table",
    f"PUT {_MATCH}table/": "move-table",
    f"POST {_MATCH}link/": "manage-match-link",
    # The night
    f"PATCH {_NIGHT}": "night-details",
    f"PATCH {_CLUB}about/": "about-club",
    f"PATCH {_SEASON}about/": "about-competition",
    f"PATCH {_STAGE}matches/<>/when-and-where/": "match-when-and-where",
    f"POST {_SEASON}notices/": "manage-messages",
    f"DELETE {_SEASON}notices/<>/": "take-down-notice",
    f"POST {_SEASON}email/": "write-to-everyone",
    f"POST {_NIGHT}call-off/": "call-off",
    f"DELETE {_NIGHT}call-off/": "put-back-on",
    f"POST {_NIGHT}finish/": "finish-night",
    f"POST {_NIGHT}check-ins/": "check-in check-out walk-in",
    f"PUT {_NIGHT}substitutes/<>/": "substitute",
    f"DELETE {_NIGHT}substitutes/<>/": "end-substitute",
    f"POST {_NIGHT}substitutes/<>/take-back/": "take-back-substitute",
    f"POST {_NIGHT}code/": "revoke-code",
    f"POST {_SEASON}cards/": "table-cards",
    f"POST {_SEASON}cards/<>/revoke/": "revoke-card",
    f"POST {_SEASON}cards/play-on/": "play-on",
    f"DELETE {_SEASON}games/<>/link/": "revoke-removed-link",
    f"PATCH {_STAGE}night-options/": "night-options",
    f"PUT {_NIGHT}opened/": "open-night",
    f"POST {_STAGE}open-games/": "start-open-game free-table",
    f"DELETE {_STAGE}open-games/<>/": "cancel-open-game",
    f"DELETE {_STAGE}corrected-draw/": "keep-draw",
    f"DELETE {_STAGE}rounds/<>/departures/<>/": "take-back-leaving",
    # Absences
    f"POST {_CLUB}substitutes/": "substitutes",
    f"DELETE {_CLUB}substitutes/<>/": "unlist-substitute",
    f"PATCH {_SEASON}absence-settings/": "absences",
    f"PUT {_NIGHT}absences/<>/": "mark-away personal-page",
    f"DELETE {_NIGHT}absences/<>/": "mark-coming",
    f"PUT {_NIGHT}answers/<>/": "said-yes said-no",
    f"DELETE {_NIGHT}answers/<>/": "forget-answer",
    f"PUT {_NIGHT}asking/": "ask-substitutes",
    # Tournaments
    f"PUT {_SEASON}plan/": "plan-day",
    f"PUT {_SEASON}plan/choice/": "choose-plan",
    f"PATCH {_SEASON}table-queue/": "table-count pause-tables",
    f"POST {_SEASON}blind-draw/": "draw-partners",
    f"POST {_SEASON}pools/": "deal-pools",
    f"PATCH {_SEASON}knockout/": "playoffs bracket-settings bracket-seeds order-seeds",
    f"POST {_SEASON}bracket/ties/": "decide-cut",
    f"POST {_SEASON}bracket/": "start-bracket",
    f"PATCH {_SEASON}consolation/": "consolation-bracket",
    # Sign-up
    f"POST {_SEASON}sign-ups/": "sign-up-form",
    f"DELETE {_SEASON}sign-ups/<>/": "own-sign-up",
    f"POST {_SEASON}sign-ups/<>/place/": "let-in-sign-up",
    f"POST {_SEASON}sign-ups/<>/names/": "settle-sign-up settle-exact-sign-ups",
    f"POST {_SEASON}sign-ups/<>/partner/": "pair-sign-up",
    f"POST {_SEASON}sign-ups/<>/seen-to/": "sign-up-seen-to",
    f"POST {_SEASON}sign-ups/<>/deletion/": "delete-sign-up",
    # Fees
    f"PATCH {_SEASON}fees/": "fee-settings",
    f"DELETE {_SEASON}fees/": "fees-off",
    f"PATCH {_SEASON}fees/<>/": "own-fee",
    f"POST {_SEASON}fees/<>/payments/": "fee-account",
    f"DELETE {_SEASON}fees/<>/payments/<>/": "strike-out",
    f"PUT {_SEASON}fees/<>/paid/<>/": "fee-tick",
    f"POST {_SEASON}fees/<>/prizes/": "pay-prize",
    f"POST {_SEASON}fees/cash/": "cash-line",
    f"DELETE {_SEASON}fees/cash/<>/": "strike-line",
    f"POST {_SEASON}fees/carry-over/": "carry-over",
    f"POST {_SEASON}fees/prizes/": "add-prize pot-won",
    f"PATCH {_SEASON}fees/prizes/<>/": "named-prize",
    f"DELETE {_SEASON}fees/prizes/<>/": "remove-prize",
}

PAGES_ONLY = {
    "a token must not reach the account that issued it": """
        account new-token revoke-token sign-in sign-out sign-up first-organiser change-password
        forgotten-password reset-password
    """,
    "a leaked token must not change who runs a club, delete it or reach its safety copies": """
        invite invitation revoke-invitation remove-organiser hand-over delete-club safety-copy
        delete-copy
    """,
    "it is for a player's phone, and no organiser's": "game-share game-revoke night-code my-night",
    "only the person whose link it is may do it": "stop-mail",
    "it belongs to the laptop, and to no club": """
        laptop-password laptop-restore laptop-forget-printed
    """,
    "it stores nothing": "chart",
}
