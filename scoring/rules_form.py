"""Every house rule as a question in plain words."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.forms import BoundField
from pydantic import ValidationError

from scoring.engine import Moon, Rules
from scoring.engine.oddities import oddities
from scoring.engine.points import MOST_POINTS
from scoring.engine.rules import MOST_CARDS_DEALT, MOST_LINES, TRICKS, WIDEST_TOTAL
from scoring.engine.wording import listed
from scoring.point_fields import chosen_points, point_fields

_USUAL = ("target", "hands", "min_bid", "all_pass", "going_out", "low")
# By title, and a hint of what is inside.
_COLLAPSED = {
    ("The deal", "Cards dealt, redrawing"): ("cards_dealt", "redraw", "burying"),
    ("More about bidding", "Raising, partners, taking every point"): (
        "raise_again",
        "dealer_may_match",
        "top_bid_name",
        "partners",
        "sweep",
    ),
    ("Shooting the moon", "What it wins and costs"): (
        "moon",
        "moon_name",
        "moon_made",
        "moon_made_points",
        "moon_failed",
        "moon_failed_points",
        "moon_all_tricks",
        "moon_double",
        "moon_in_the_hole",
    ),
    ("The play", "Trump, following suit, jokers"): ("trump_by", "follow", "jokers_rank"),
    ("More about the end", "Ties, the lowest total, ways to lose"): (
        "win_by",
        "on_tie",
        "floor",
        "lose_at",
        "lose_on_sets",
    ),
}


def _number(label: str, hint: str = "", low: int = 1, high: int = WIDEST_TOTAL) -> forms.Field:
    return forms.IntegerField(
        label=label, help_text=hint, min_value=low, max_value=high, required=False
    )


def _choice(label: str, /, **choices: str) -> forms.Field:
    return forms.ChoiceField(label=label, choices=list(choices.items()), widget=forms.RadioSelect)


def _tick(label: str) -> forms.Field:
    return forms.BooleanField(label=label, required=False)


def _word(label: str, hint: str) -> forms.Field:
    return forms.CharField(label=label, help_text=hint, max_length=30, required=False)


@dataclass(frozen=True)
class FieldGroup:
    """Fields that are shown collapsed unless one of them has an error."""

    title: str
    fields: list[BoundField]
    hint: str = ""

    @property
    def has_errors(self) -> bool:
        return any(field.errors for field in self.fields)


class HouseRulesForm(forms.Form):
    """Starts from `rules`. Once the form is valid, `rules` is what was asked for."""

    template_name = "scoring/_rules_form.html"

    target = _number("Play to", "Empty for no target.")
    hands = _number("Stop after this many hands", "Empty for no limit.", high=MOST_LINES)
    min_bid = _number("Lowest bid", "Empty for no bidding.")
    all_pass = _choice(
        "When nobody bids",
        stick_dealer="The dealer is stuck with the lowest bid",
        redeal="The same dealer deals again",
        next_dealer="The deal moves on",
        play="The hand is played with no bidder",
    )
    going_out = _choice(
        "Who goes out",
        bidder_first="The bidder first, even with the lower total",
        bidder_only="Only the bidder: you must bid to win",
        high_score="The higher total",
        high_score_then_bidder="The higher total, or the bidder if they are level",
        count_in_order="The first there, counting the points in order",
    )
    low = _choice("Low goes to", holder="Whoever was dealt it", captor="Whoever captures it")

    cards_dealt = forms.IntegerField(
        label="Cards dealt to each player", min_value=TRICKS, max_value=MOST_CARDS_DEALT
    )
    redraw = _choice(
        "Redraw",
        none="None",
        to_six="Everyone throws and draws to six",
        whole_pack="Everyone draws to six, and the bidder takes the rest of the pack",
    )
    burying = _choice(
        "Throwing trumps away",
        spare_trumps="Only with more than six, and never a card that scores",
        any_trump="Any trump may be thrown",
    )

    raise_again = _tick("Bids may be raised again after once round")
    dealer_may_match = _tick("The dealer may take the bid by matching it")
    top_bid_name = _word("Your word for the top bid", "Such as smudge. It may be left empty.")
    partners = _choice(
        "Partners",
        fixed="Sides stay the same all game",
        called="The bidder calls a partner each hand, and everyone scores alone",
    )
    sweep = _choice(
        "A bidder who takes every point",
        plain="Just scores them",
        wins_when_bid="Wins the game, if that was the bid",
        wins="Wins the game, whatever the bid",
    )

    moon = _tick("A moon may be bid, above the top bid")
    moon_name = _word("Your word for it", "Such as moon or smudge.")
    moon_made = _choice(
        "If it is made",
        target="It scores the target",
        win="It wins the game",
        points="It scores points",
    )
    moon_made_points = _number("Points scored")
    moon_failed = _choice(
        "If it fails",
        target="It costs the target",
        lose="It loses the game",
        points="It costs points",
    )
    moon_failed_points = _number("Points lost")
    moon_all_tricks = _tick("It needs all six tricks too")
    moon_double = _tick("A double moon may overcall it")
    moon_in_the_hole = _choice(
        "A bidder below zero",
        same="May bid it like anyone else",
        not_allowed="May not bid it",
        to_zero="Only gets back to zero by making it",
    )

    trump_by = _choice("Trump is", first_lead="The first card pitched", naming="Named before play")
    follow = _choice(
        "Following suit",
        may_trump="Follow suit or trump, as you like",
        strict="Follow suit whenever you can",
        trumps_only="Only trumps count, and a player with none is out",
    )
    jokers_rank = _choice(
        "Jokers rank", above_ten="Between the jacks and the ten", lowest="Lowest, below the two"
    )

    win_by = _number("Lead needed to go out", "Leave it empty if any lead will do.")
    on_tie = _choice(
        "Level when hands or time run out", draw="It is a draw", extra_hand="Play an extra hand"
    )
    floor = _number("Lowest total", "0 or less. Leave it empty for no limit.", -WIDEST_TOTAL, 0)
    lose_at = _number(
        "A side loses at", "Below zero, such as -11. It may be left empty.", -WIDEST_TOTAL, -1
    )
    lose_on_sets = _number(
        "A side loses when set this many times", "Empty for no limit.", high=MOST_LINES
    )

    def __init__(self, data: Any = None, *, rules: Rules, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.rules = rules
        self.initial = {**_answers(rules), **self.initial}
        self._points = point_fields(rules)
        for row in self._points:
            self.fields.update(row.fields())

    @property
    def usual_fields(self) -> list[BoundField]:
        return [self[name] for name in _USUAL]

    @property
    def collapsed_groups(self) -> list[FieldGroup]:
        return [
            FieldGroup(title, [self[name] for name in names], hint)
            for (title, hint), names in _COLLAPSED.items()
        ]

    @property
    def point_rows(self) -> list[FieldGroup]:
        return [
            FieldGroup(row.title, [self[name] for name in row.fields()]) for row in self._points
        ]

    @property
    def points_have_errors(self) -> bool:
        return any(name.startswith("point_") for name in self.errors)

    @property
    def points_in_words(self) -> str:
        return listed(point.label for point in self.rules.points)

    @property
    def warnings(self) -> list[str]:
        return [] if self.errors else oddities(self.rules)

    def clean(self) -> None:
        if self.errors:
            return
        answers = self.cleaned_data
        fields = {name: answers[name] for name in Rules.model_fields if name != "points"}
        fields["points"] = chosen_points(self._points, answers)
        fields["moon"] = self._moon() if answers["moon"] else None
        fields["moon_name"] = fields["moon_name"] or "moon"
        fields["top_bid_name"] = fields["top_bid_name"] or None
        if not 1 <= len(fields["points"]) <= MOST_POINTS:
            self._add_error("points", f"Tick at least one point, and at most {MOST_POINTS}.")
        if self.errors:
            return
        try:
            self.rules = Rules.model_validate(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            if problem["type"] == "contradiction":
                self._add_error(problem["ctx"]["field"], problem["msg"])
            else:
                # The fields already have the engine's bounds, so only a name can be invalid.
                self._add_error(str(problem["loc"][0]), "A name cannot hold a tab or a line break.")

    def _moon(self) -> dict[str, Any]:
        moon = {name: self.cleaned_data[f"moon_{name}"] for name in Moon.model_fields}
        for stake in ("made", "failed"):
            if moon[stake] == "points":
                moon[stake] = self.cleaned_data[f"moon_{stake}_points"]
                if moon[stake] is None:
                    self._add_error(f"moon_{stake}_points", "Say how many points.")
        return moon

    def _add_error(self, field: str, message: str) -> None:
        self.add_error(self._points[0].name("scored") if field == "points" else field, message)


def _answers(rules: Rules) -> dict[str, Any]:
    answers = {name: getattr(rules, name) for name in Rules.model_fields if name != "points"}
    answers["moon"] = rules.moon is not None
    for name, value in rules.moon or Moon():
        if name in ("made", "failed") and isinstance(value, int):
            answers[f"moon_{name}"], answers[f"moon_{name}_points"] = "points", value
        else:
            answers[f"moon_{name}"] = value
    return answers
