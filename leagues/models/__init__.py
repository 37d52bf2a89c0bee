"""The tables of the league side. They hold no logic: every write goes through a service."""

from leagues.models.absences import Absence, AbsenceSettings, Ask
from leagues.models.clubs import Club, HouseRules, Invitation, Membership
from leagues.models.competitions import Competition, Entry, FormerPlace, FormerRoster, RosterPlace
from leagues.models.fees import CashLine, EarlierFee, NamedPrize, OwnFee, Payment, Prize, Purse
from leagues.models.files import Import, SafetyCopy, Upload
from leagues.models.log import Change, Mention
from leagues.models.mail import Email, Mailbox, Mailing, PersonalLink
from leagues.models.matches import Match, MatchGame, MatchSide, Seat
from leagues.models.nights import CheckIn, Departure, Night, Round, Substitution, Table
from leagues.models.notices import Notice
from leagues.models.players import Partnership, Player
from leagues.models.ratings import GameSummary, NightRatings, RatingsSnapshot
from leagues.models.sign_ups import SignUp, SignUpPerson
from leagues.models.stages import Stage, StageEntry
from leagues.models.standings import Adjustment, NightTotal, StandingsSnapshot

__all__ = [
    "Absence",
    "AbsenceSettings",
    "Adjustment",
    "Ask",
    "CashLine",
    "Change",
    "CheckIn",
    "Club",
    "Competition",
    "Departure",
    "EarlierFee",
    "Email",
    "Entry",
    "FormerPlace",
    "FormerRoster",
    "GameSummary",
    "HouseRules",
    "Import",
    "Invitation",
    "Mailbox",
    "Mailing",
    "Match",
    "MatchGame",
    "MatchSide",
    "Membership",
    "Mention",
    "NamedPrize",
    "Night",
    "NightRatings",
    "NightTotal",
    "Notice",
    "OwnFee",
    "Partnership",
    "Payment",
    "PersonalLink",
    "Player",
    "Prize",
    "Purse",
    "RatingsSnapshot",
    "RosterPlace",
    "Round",
    "SafetyCopy",
    "Seat",
    "SignUp",
    "SignUpPerson",
    "Stage",
    "StageEntry",
    "StandingsSnapshot",
    "Substitution",
    "Table",
    "Upload",
]
