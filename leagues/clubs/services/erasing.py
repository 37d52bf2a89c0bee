"""Erasing a person while their results stay, and replacing their name in text that people typed.

A name can also be a word, a month or someone else's name, so the owner decides on each match.
"""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count
from typing import Any

from django.db import IntegrityError
from django.db.models import F, Q, QuerySet
from django.utils.dates import MONTHS, MONTHS_3

from leagues import models
from leagues.clubs.services.players import entry_name, reopen_seats, update_name_copies
from leagues.core.log import log
from leagues.core.names import name_key
from leagues.core.writes import club_write, save_fields
from leagues.mail.services import forget_address, forget_mail
from leagues.models import Entry, FormerRoster, Player, SafetyCopy
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.models import Game, Hand
from scoring.services import rename_seats

_NOTE_LENGTH = 500
_CONTEXT = 60
# Chinese, Japanese and Korean put no space between a name and the next word.
_LETTER = r"[^\W\d_\u2e80-\ud7af]"
_GAP = r"[\s,._-]+"
_MONTHS = {str(month).lower() for month in (*MONTHS.values(), *MONTHS_3.values())}
# What follows the month in a date that `day_name` wrote.
_DAY_AND_YEAR = re.compile(r" \d{1,2}, \d{4}")

# Pairs of `_Source.where` and a text found there.
TypedTexts = set[tuple[str, str]]


@dataclass(frozen=True)
class NameMatch:
    """The same text in the same kind of place is one match, however often it occurs."""

    id: str
    where: str
    before: str
    found: str
    after: str
    # Whether it very probably means this player.
    likely: bool
    times: int = 1


@dataclass(frozen=True)
class _Source:
    """A column that holds typed text."""

    where: str
    rows: QuerySet[Any]
    field: str
    # The rows that are about this player.
    own: Q | None = None
    # Whether a word here that is spelt like a name usually is one.
    names_people: bool = False


def is_erased(name: str) -> bool:
    return bool(re.fullmatch(r"Former player \d+", name))


def matches_to_decide(player: Player) -> list[NameMatch]:
    if is_erased(player.name):
        return []
    search, matches = _Search(player), dict[str, NameMatch]()
    for source, own, text in _texts(player):
        for _, match in search.matches(source, text, own=own):
            if known := matches.get(match.id):
                match = replace(known, times=known.times + 1, likely=known.likely or match.likely)
            matches[match.id] = match
    return list(matches.values())


def typed_texts(players: Iterable[Player]) -> TypedTexts:
    """Every text in which these players' names are looked for."""
    return {(source.where, text) for player in players for source, _, text in _texts(player)}


class _Search:
    """Looks for any run of words from the player's present and earlier names, and their details."""

    def __init__(self, player: Player) -> None:
        earlier = _own_changes(player).exclude(before="").values_list("before", flat=True)
        names = {player.name, *(name for name in earlier if not is_erased(name))}
        self._names = set(map(_fold, names))
        self._spelt = {word for name in names for word in _words(name)}
        self._details = {_fold(detail) for detail in (player.email, player.phone) if detail}
        words = set(map(_fold, self._spelt))
        word = f"(?:{_any_of(words)})"
        self._pattern = _whole(f"{_any_of(self._details | self._names)}|{word}(?:{_GAP}{word})*")
        self._player_names = set(player.club.players.values_list("name", flat=True))
        others = map(_fold, self._player_names - {player.name})
        self._others = {name for name in others if words.intersection(_words(name))}
        self._other_names = _whole(_any_of(self._others))
        self._shared = {word for name in self._others for word in _words(name)} | self._others

    def matches(
        self, source: _Source, text: str, *, own: bool = False
    ) -> Iterator[tuple[tuple[int, int], NameMatch]]:
        if source.field == "sides" and text in self._player_names:
            return  # Renaming a player updates their seats.
        text = unicodedata.normalize("NFC", text)
        folded = _fold(text)
        for hit in self._pattern.finditer(folded):
            if self._is_something_else(source, hit):
                continue
            start, end = hit.span()
            digest = hashlib.sha256(repr((source.where, text, start, end)).encode()).hexdigest()
            before = ("…" if start > _CONTEXT else "") + text[:start][-_CONTEXT:]
            after = text[end:][:_CONTEXT] + ("…" if len(text) - end > _CONTEXT else "")
            likely = self._is_likely(source, hit, text[start:end], own)
            match = NameMatch(digest[:16], source.where, before, text[start:end], after, likely)
            yield (start, end), match

    def _is_something_else(self, source: _Source, hit: re.Match[str]) -> bool:
        """A lone initial, a date in the log, or part of another player's longer name."""
        if len(hit[0]) == 1 and hit[0].isascii() and hit[0] not in self._names:
            return True
        is_date = hit[0] in _MONTHS and _DAY_AND_YEAR.match(hit.string, hit.end())
        if is_date and source.where == "The log":
            return True
        return any(
            other.start() <= hit.start() and hit.end() <= other.end() and other[0] != hit[0]
            for other in self._other_names.finditer(hit.string)
        )

    def _is_likely(self, source: _Source, hit: re.Match[str], spelt: str, own: bool) -> bool:
        if hit[0] in self._shared:
            return False
        if hit[0] in self._details or len(set(_words(hit[0]))) > 1:
            return True
        if hit[0] in _MONTHS:
            nearby = hit.string[max(0, hit.start() - 5) : hit.end() + 2]
            return own and spelt in self._spelt and not re.search(r"\d", nearby)
        return own or (source.names_people and spelt in self._spelt)


class UndecidedMatches(Refusal):
    """The name is in some text that the owner has not been shown."""


def erase_player(
    player: Player, *, replace: Collection[str] = (), keep: Collection[str] = (), by: Actor
) -> None:
    """Remove the name and contact details for good.

    The id of each of `matches_to_decide` must be in `replace` or in `keep`.
    """
    club = player.club
    with club_write(club, reload=player):
        if is_erased(player.name) and not (player.email or player.phone):
            return
        found = {match.id for match in matches_to_decide(player)}
        if undecided := found.difference(replace, keep):
            raise UndecidedMatches(
                f"Nobody was erased: the name is in typed text that you have not decided on "
                f"({len(undecided)} of {len(found)} matches). Look through the list again."
            )
        placeholder = _free_name(player)
        try:
            _replace_matches(player, found.intersection(replace), placeholder)
        except IntegrityError:
            raise Refusal(
                "Nobody was erased: two house rules would have the same name. Rename one first."
            ) from None
        _remove_from_imports(player)
        _anonymise(player, placeholder)
        log(club, by, "Erased the name and contact details of ", player, ".")


def erase_again(player: Player, placeholder: str, before: TypedTexts) -> None:
    """Erase a player whose name a restore brought back, with the same placeholder and choices.

    `before` holds the texts from before the restore. A text that it has unchanged was kept, and one
    that it has with the new name was replaced. In any other, only likely matches are replaced.
    """
    new_name = _free_name(player, placeholder)
    search, chosen = _Search(player), set[str]()
    for source, own, text in _texts(player):
        if (source.where, text) not in before:
            found = dict(search.matches(source, text, own=own))
            was_replaced = (source.where, _with_name(text, list(found), new_name)) in before
            chosen.update(match.id for match in found.values() if was_replaced or match.likely)
    _replace_matches(player, chosen, new_name)
    _anonymise(player, new_name)


def _replace_matches(player: Player, chosen: Collection[str], new_name: str) -> None:
    """Call it under the club's lock, while the player still has the old name."""
    search = _Search(player)

    def replaced(source: _Source, text: str) -> str:
        spans = [span for span, match in search.matches(source, text) if match.id in chosen]
        if not spans:
            return text
        text = _with_name(text, spans, new_name)
        longest = source.rows.model._meta.get_field(source.field).max_length
        return text[: _NOTE_LENGTH if source.field == "line" else longest]

    for source in _sources(player):
        for pk, value in list(source.rows.values_list("pk", source.field)):
            if (changed := _map_texts(value, partial(replaced, source))) != value:
                _save(source.rows.get(pk=pk), source.field, changed)


def _texts(player: Player) -> Iterator[tuple[_Source, bool, str]]:
    """Each text, with its source and whether its row is about this player."""
    texts: list[str] = []

    def collect(text: str) -> str:
        texts.append(text)
        return text

    for source in _sources(player):
        own = set(source.rows.filter(source.own).values_list("pk", flat=True) if source.own else ())
        for pk, value in source.rows.order_by("pk").values_list("pk", source.field):
            _map_texts(value, collect)
            yield from ((source, pk in own, text) for text in texts)
            texts.clear()


def _with_name(text: str, spans: list[tuple[int, int]], name: str) -> str:
    text = unicodedata.normalize("NFC", text)
    for start, end in reversed(spans):
        text = text[:start] + name + text[end:]
    return text


def _save(row: Any, field: str, value: Any) -> None:
    if field == "sides":
        rename_seats(row, value)
        return
    values = {field: value}
    if isinstance(row, Entry | FormerRoster):
        values["name"] = entry_name(value, row.players)
    type(row).objects.filter(pk=row.pk).update(**values)
    if isinstance(row, Hand | Game):
        game_id = row.game_id if isinstance(row, Hand) else row.pk
        Game.objects.filter(pk=game_id).update(version=F("version") + 1)


def _sources(player: Player) -> list[_Source]:
    club = player.club
    stages = models.Stage.objects.filter(competition__club=club)
    entries = Entry.objects.filter(competition__club=club)
    former = FormerRoster.objects.filter(entry__in=entries)
    nights = models.Night.objects.filter(competition__club=club)
    notices = models.Notice.objects.filter(competition__club=club)
    matches = models.Match.objects.filter(stage__in=stages)
    clubs = models.Club.objects.filter(pk=club.pk)
    emails = models.Email.objects.filter(mailing__club=club, player=None)
    sign_ups = models.SignUp.objects.filter(competition__club=club)
    signed_up = models.SignUpPerson.objects.filter(sign_up__in=sign_ups)
    games = Game.objects.filter(link__competition__club=club)
    hands = Hand.objects.filter(game__in=games)
    with_notes = hands.filter(line__has_any_keys=["note", "overrule", "correct"])
    adjustments = models.Adjustment.objects.filter(stage__in=stages)
    in_books = {"purse__competition__club": club}
    prizes_paid = models.Payment.objects.filter(entry__in=entries).exclude(reason="")
    own_points = Q(entry__roster__player=player) | Q(entry__former_rosters__roster__player=player)
    in_log = Q(mentions__player=player) | Q(mentions__entry__roster__player=player)
    in_log |= Q(mentions__former_roster__roster__player=player)
    # Erasing empties these, which hold the player's earlier names.
    other_changes = club.changes.exclude(pk__in=_own_changes(player))
    return [
        _Source("A team's name", entries, "team_name", Q(roster__player=player), True),
        _Source("A team's name", former, "team_name", Q(roster__player=player), True),
        _Source("A team's name", sign_ups, "team_name", Q(people__player=player), True),
        _Source("A name on a sign-up", signed_up.exclude(player=player), "name", None, True),
        _Source("A reason for points", adjustments, "reason", own_points, True),
        _Source("A note on a score sheet", with_notes, "line", None, True),
        _Source("A seat on a score sheet", games, "sides", None, True),
        _Source("The club's name", clubs, "name"),
        _Source("A competition's name", club.competitions.all(), "name"),
        _Source("A competition's name", stages, "name"),
        _Source("A round's title", models.Round.objects.filter(stage__in=stages), "title"),
        _Source("Why a night was called off", nights, "reason", None, True),
        _Source("A night's place", nights, "place", None, True),
        _Source("A night's notice", nights, "notice", None, True),
        _Source("A match's place", matches.exclude(own_place=""), "own_place", None, True),
        _Source("A notice", notices, "text", None, True),
        _Source("An email's subject", club.mailings.all(), "subject", None, True),
        _Source("An email that is waiting", club.mailings.all(), "text", None, True),
        _Source("Who was sent an email", emails, "name", None, True),
        *(
            _Source(f"{whose} {field}", rows, field, None, True)
            for whose, rows in (("The club's", clubs), ("A competition's", club.competitions.all()))
            for field in ("description", "contact", "place")
        ),
        _Source(
            "A note in the books", models.CashLine.objects.filter(**in_books), "note", None, True
        ),
        _Source("A prize's name", models.NamedPrize.objects.filter(**in_books), "name", None, True),
        _Source("A prize's name", prizes_paid, "reason", None, True),
        _Source("A division", models.StageEntry.objects.filter(stage__in=stages), "pool"),
        _Source("The name of house rules", club.house_rules.all(), "name"),
        _Source("The name of house rules", stages, "rules_name"),
        _Source("The name of house rules", games, "rules_name"),
        _Source("An imported file's name", club.imports.all(), "name"),
        _Source("A team that an import removed", club.imports.all(), "made", None, True),
        _Source("The log", club.changes.all(), "words"),
        _Source("The log", other_changes, "before", in_log, True),
        _Source("The log", other_changes, "after", in_log, True),
        _Source("Who made a change", club.changes.all(), "by"),
        _Source("Who made a change", club.imports.all(), "by"),
        _Source("Who made a change", hands, "by"),
    ]


def _own_changes(player: Player) -> QuerySet[models.Change]:
    """Club-wide log rows about the player. A rename or merge has an earlier name in `before`."""
    return models.Change.objects.filter(mentions__player=player, competition=None)


def _map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A column's value with each typed text changed: text, a list, a sheet's line or a journal."""
    if isinstance(value, list):
        return [_map_texts(item, change) for item in value]
    if isinstance(value, dict):
        typed = [key for key in ("note", "overrule", "line", "removed entries") if key in value]
        return value | {key: _map_texts(value[key], change) for key in typed}
    return change(value) if value and isinstance(value, str) else value


def _fold(text: str) -> str:
    """Without capitals or accents, and of the same length, so that positions carry over."""
    if text.isascii():
        return text.lower()
    bare = (c if c >= "\u2e80" else unicodedata.normalize("NFD", c)[0] for c in text)
    return "".join(c.lower()[0] for c in bare).replace("’", "'")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['’][^\W_]+)*", text) or [text]


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!{_LETTER})(?:{pattern})(?=s?(?!{_LETTER}))")


def _any_of(texts: Collection[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"


def _free_name(player: Player, *preferred: str) -> str:
    others = player.club.players.exclude(pk=player.pk)
    taken = set(map(name_key, others.values_list("name", flat=True)))
    candidates = chain(preferred, (f"Former player {number}" for number in count(1)))
    return next(name for name in candidates if name_key(name) not in taken)


def _anonymise(player: Player, placeholder: str) -> None:
    _own_changes(player).update(before="", after="")
    forget_mail(player)
    player.absences.all().delete()
    player.asks.all().delete()
    reopen_seats(player)
    _forget_sign_ups(player, placeholder)
    save_fields(player, name=placeholder, email="", phone="", retired=True, is_substitute=False)
    update_name_copies(player)


def _forget_sign_ups(player: Player, placeholder: str) -> None:
    """Those that are theirs, or in which the owner chose to replace a name, go. Entries stay."""
    sign_ups = models.SignUp.objects.filter(competition__club=player.club_id)
    theirs = sign_ups.filter(Q(people__player=player) | Q(people__name=placeholder))
    for sign_up in theirs.distinct():
        forget_address(player.club_id, sign_up.email)
        sign_up.delete()
    sign_ups.filter(email__iexact=player.email).update(email="")
    sign_ups.filter(phone=player.phone).update(phone="")


def _remove_from_imports(player: Player) -> None:
    """Delete pending uploads, and the old details that undoing an import would put back."""
    player.club.uploads.all().delete()
    player.club.safety_copies.filter(kind=SafetyCopy.Kind.UPLOADED).delete()
    for batch in player.club.imports.only("club", "changed"):
        kept = [row for row in batch.changed if row[:2] != [Player._meta.label, player.pk]]
        if kept != batch.changed:
            save_fields(batch, changed=kept)
