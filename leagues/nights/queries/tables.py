"""The desk's card for each table: every score, and how far the game has got."""

from dataclasses import replace

from django.db.models import QuerySet
from django.utils.dateformat import format as format_date

from leagues.matches.cards import MatchCard, card, match_url, state
from leagues.matches.queries import ListedGame, ListedMatch, list_matches
from leagues.models import Match
from leagues.nights.queries.tonight import Tonight


def desk_cards(tonight: Tonight, matches: QuerySet[Match]) -> list[MatchCard]:
    """In the order of their tables."""
    hands, round_number = tonight.stage.rule_set.hands, tonight.round and tonight.round.number

    def desk_card(match: ListedMatch) -> MatchCard:
        shown = replace(
            card(tonight.competition, match, live=True, every_score=True),
            caption=match.place if match.round == round_number else match.title,
            url=match_url(tonight.competition, match, "manage-match"),
            badge=_progress(match, hands) if match.playing else state(match),
            sheets=[],
        )
        if match.night == tonight.day:
            return shown
        return replace(shown, badge=f"Moved to {format_date(match.night, 'M j')}", tone="warning")

    return [desk_card(match) for match in sorted(list_matches(matches), key=lambda m: m.tables)]


def _progress(match: ListedMatch, hands: int | None) -> str:
    """`hands` is the length of a game, where they are counted."""

    def of(game: ListedGame) -> str:
        number = game.hands_played + 1
        hand = f"{number} of {hands}" if hands and number <= hands else number
        return f"Game {game.number}, hand {hand}" if game.number > 1 else f"Hand {hand}"

    return " · ".join(of(game) for game in match.games if not game.finished) or "Between games"
