"""Quick games: the forms that start and rename one, and the tally of its rematches."""

import re
from typing import Any

from django import forms

from scoring.engine import PRESETS, Preset, Rules
from scoring.models import Game
from scoring.sheets import rules_of

BY_TITLE = {preset.title: preset for preset in PRESETS.values()}
_GAMES_REMEMBERED = 50
_UNNAMED = ("Us", "Them", "Others")
_BETWEEN_PARTNERS = re.compile(r"\s*(?:[&+/,]|\band\b)\s*")


class QuickGameForm(forms.Form):
    """Only the game has to be chosen. With no names, it is Us against Them."""

    preset = forms.ChoiceField(label="Game", choices={key: p.title for key, p in PRESETS.items()})
    players = forms.CharField(
        label="Who is playing",
        help_text="One side on each line, such as “Ann & Cal”. Leave it empty for Us and Them.",
        widget=forms.Textarea(attrs={"rows": 4}),
        max_length=2000,
        required=False,
    )

    @property
    def game(self) -> Preset:
        return PRESETS[self.cleaned_data["preset"]]

    def sides(self) -> list[list[str]]:
        lines = [line.strip() for line in self.cleaned_data["players"].splitlines()]
        return [_BETWEEN_PARTNERS.split(line) for line in lines if line] or unnamed_sides(self.game)


def unnamed_sides(preset: Preset) -> list[list[str]]:
    if preset.players_per_side == 1 and preset.sides > 2:
        return [[f"Player {number}"] for number in range(1, preset.sides + 1)]
    return [[name] for name in _UNNAMED[: preset.sides]]


def remembered(phone: str, preset: Preset) -> tuple[str, Rules]:
    """The phone's last names, and its last rules for this preset.

    A game with neither names nor house rules, as the home page starts, makes it forget nothing.
    """
    games = Game.objects.filter(scorers__phone=phone, hosted=False, rules_name__in=BY_TITLE)
    own = [
        game
        for game in games.order_by("-created_at", "pk")[:_GAMES_REMEMBERED]
        if _has_names(game) or rules_of(game) != BY_TITLE[game.rules_name].rules
    ]
    names = "\n".join(own[0].side_names) if own and _has_names(own[0]) else ""
    return names, next((rules_of(g) for g in own if g.rules_name == preset.title), preset.rules)


def _has_names(game: Game) -> bool:
    return bool(game.sides != unnamed_sides(BY_TITLE[game.rules_name]))


def is_unnamed(game: Game) -> bool:
    """Whether it is still Us against Them, which does not say how many sit on a side."""
    return bool(game.sides == [[name] for name in _UNNAMED[: len(game.sides)]])


def partners_named(game: Game) -> int:
    """How many players each side's one name lists, as "Ann & Cal" does. 1 unless they agree."""
    counts = {len(_BETWEEN_PARTNERS.split(name)) for name in game.side_names}
    return counts.pop() if len(counts) == 1 else 1


class NamesForm(forms.Form):
    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(data)
        self.game = game
        for side, names in enumerate(game.sides):
            for place, name in enumerate(names):
                label = f"Side {side + 1}" + (f", player {place + 1}" if len(names) > 1 else "")
                self.fields[f"name_{side}_{place}"] = forms.CharField(
                    label=label, initial=name, max_length=100
                )

    def sides(self) -> list[list[str]]:
        return [
            [self.cleaned_data[f"name_{side}_{place}"] for place in range(len(names))]
            for side, names in enumerate(self.game.sides)
        ]


def wins_before(game: Game) -> list[int] | None:
    """Games won by each side earlier in a quick game's series. None if this is its first."""
    if game.series in (None, game.pk):
        return None
    earlier = Game.objects.filter(series=game.series, created_at__lt=game.created_at)
    results = list(earlier.values_list("winners", flat=True))
    return [sum(_is_win(game, won, side) for won in results) for side in range(len(game.sides))]


def _is_win(game: Game, winners: list[int], side: int) -> bool:
    """A shared win counts for each who shares it. One that every side shares is a draw."""
    return side in winners and len(winners) < len(game.sides)


def tally(game: Game) -> list[tuple[str, int]]:
    """Each side's name and the games it has won, up to and including this rematch."""
    return [
        (game.side_names[side], wins + _is_win(game, game.winners, side))
        for side, wins in enumerate(wins_before(game) or [])
    ]
