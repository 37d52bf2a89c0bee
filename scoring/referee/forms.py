"""What the referee must know before the cards: the game, the table and the bid."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from django import forms

from scoring.engine import PRESETS, Refusal, Rules
from scoring.engine.cards import SUITS, SYMBOLS
from scoring.engine.rulebook import most_players
from scoring.engine.seating import LARGEST_SIDE, Seating, check_table
from scoring.wording import bid_labels

_SIDE_WORDS = {1: "players, each alone", 2: "pairs", 3: "sides of three"}


@dataclass(frozen=True)
class RefereedTable:
    """`order` is how the players really sit, which need not be the order of `seating`.

    `unlisted` are partners who play cards but have no name on the score sheet.
    `possible_shapes` are given while it is not known how many play.
    """

    rules: Rules
    seating: Seating
    order: tuple[str, ...]
    unlisted: frozenset[str] = frozenset()
    possible_shapes: dict[str, str] | None = None


def table_shapes(rules: Rules) -> dict[str, str]:
    """The tables that these rules and their pack allow, as in {"2x2": "2 pairs"}."""
    shapes = {}
    for size in range(1, LARGEST_SIDE + 1):
        for sides in range(2, most_players(rules) // size + 1):
            try:
                check_table(rules, [size] * sides)
            except Refusal:
                continue
            shapes[f"{sides}x{size}"] = f"{sides} {_SIDE_WORDS[size]}"
    return shapes


def usual_shape(rules: Rules) -> str:
    """A preset's own table, or else two pairs, or as near to five alone as the pack allows."""
    own = [f"{p.sides}x{p.players_per_side}" for p in PRESETS.values() if p.rules == rules]
    shapes = table_shapes(rules)
    return next(shape for shape in (*own, "2x2", "5x1", "4x1") if shape in shapes)


def numbered_table(rules: Rules, shape: str) -> RefereedTable:
    """A table of Player 1, Player 2 and so on, for a question that comes from no game."""
    sides, size = map(int, shape.split("x"))
    names = [f"Player {seat}" for seat in range(1, sides * size + 1)]
    seating = Seating.of(rules, [names[side::sides] for side in range(sides)])
    return RefereedTable(rules, seating, seating.seats)


def with_partners(table: RefereedTable, shape: str) -> RefereedTable:
    """A table of one name a side, filled out to `shape` with Us 2, Them 2 and so on."""
    places = range(2, int(shape.split("x")[1]) + 1)
    sides = {name: [name] for name in table.seating.seats}
    order = list(table.order)
    for place in places:
        for name in table.order:
            # It has to be a legal name: not too long, and not another side's.
            free = (f"{name[:90]} {number}" for number in count(place))
            order.append(next(partner for partner in free if partner not in order))
            sides[name].append(order[-1])
    seating = Seating.of(table.rules, list(sides.values()))
    return RefereedTable(table.rules, seating, tuple(order), frozenset(order) - set(table.order))


class BidForm(forms.Form):
    """Asks only what the table's rules make matter."""

    def __init__(self, table: RefereedTable, data: Mapping[str, Any] | None, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        rules = table.rules
        players = {name: name for name in table.order if name not in table.unlisted}
        bid_needed = rules.min_bid is not None and rules.all_pass != "play"
        if table.possible_shapes:
            self._ask("table", "Who is playing", table.possible_shapes)
        if rules.min_bid is not None:
            nobody = {} if bid_needed else {"": "Nobody bid"}
            self._ask("bidder", "Who bid", players | nobody)
            self._ask("bid", "The bid", bid_labels(rules) | nobody)
        if rules.partners == "called":
            self._ask("partner", "The partner called", players | {"": "Alone"})
        if not bid_needed:
            self._ask("dealer", "Who dealt", players)
        suits = {str(suit): f"{SYMBOLS[suit]} {name.capitalize()}" for suit, name in SUITS.items()}
        pitched = {"": "The first card led"} if rules.trump_by == "first_lead" else {}
        self._ask("trump", "Trump", pitched | suits)

    def _ask(self, name: str, label: str, choices: dict[str, str]) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label,
            choices=choices,
            required="" not in choices,
            widget=forms.RadioSelect,
            error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose one of these."),
        )

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data.get("bidder")) != bool(
            self.cleaned_data.get("bid")
        ):
            self.add_error("bid", "Choose both a bidder and a bid, or neither.")

    def line(self) -> dict[str, Any]:
        """The start of the hand's line: all but its points."""
        answers: dict[str, Any] = {name: text for name, text in self.cleaned_data.items() if text}
        if answers.get("bid", "").isdecimal():
            answers["bid"] = int(answers["bid"])
        return answers
