"""The pad as plain forms, for browsers that cannot run it. Each form gives one line's JSON."""

from typing import Any
from uuid import uuid4

from django import forms

from scoring.engine import Rules, Scoreboard
from scoring.engine.shapes import LARGEST_NUMBER
from scoring.sheets import Sheet
from scoring.wording import bid_labels, camp_names, side_names

TRUMPS = {"": "Not noted", "S": "♠ Spades", "H": "♥ Hearts", "D": "♦ Diamonds", "C": "♣ Clubs"}
Json = dict[str, Any]


def _choice(label: str, choices: dict[Any, str], *, required: bool = True) -> forms.Field:
    return forms.TypedChoiceField(
        label=label,
        choices=choices,
        coerce=lambda text: int(text) if text.isdigit() else text,
        empty_value=None,
        required=required,
        widget=forms.RadioSelect(attrs={"class": "chips"}),
    )


def _number(label: str, *, initial: int | None = None) -> forms.Field:
    return forms.IntegerField(
        label=label, initial=initial, min_value=-LARGEST_NUMBER, max_value=LARGEST_NUMBER
    )


class LineForm(forms.Form):
    """Carries the line's id, so that a form sent twice adds one line."""

    title = ""
    verb = "Save"

    line_id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    after = forms.UUIDField(widget=forms.HiddenInput, required=False)

    def __init__(self, sheet: Sheet, data: Any, initial: Json) -> None:
        super().__init__(data, initial=initial, auto_id=f"{type(self).__name__.lower()}_%s")
        self.sheet, self.rules = sheet, sheet.start.rules
        self.fields.update(self.questions())

    def questions(self) -> dict[str, forms.Field]:
        return {}

    def line(self) -> Json:
        raise NotImplementedError

    def _series(self, prefix: str) -> list[Any]:
        return [self.cleaned_data[name] for name in self.fields if name.startswith(prefix)]


class CountForm(LineForm):
    title = "A hand, by count"
    verb = "Save the hand"

    dealer = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def questions(self) -> dict[str, forms.Field]:
        fields = _bidding(self.sheet.start) | self.points()
        if self.rules.moon and self.rules.moon.all_tricks:
            fields["all_tricks"] = forms.BooleanField(
                label="The bidder took all six tricks", required=False
            )
        return fields | {"trump": _choice("Trump", TRUMPS, required=False)}

    def points(self) -> dict[str, forms.Field]:
        camps = enumerate(camp_names(self.sheet))
        return {f"taken_{n}": _number(f"{name} took") for n, name in camps}

    def awards(self) -> Json:
        return {"taken": self._series("taken_")}

    def line(self) -> Json:
        names = ("bidder", "bid", "partner", "dealer", "trump", "all_tricks")
        given = {name: self.cleaned_data.get(name) for name in names}
        return {name: value for name, value in given.items() if value is not None} | self.awards()


class PointsForm(CountForm):
    title = "A hand, point by point"

    def points(self) -> dict[str, forms.Field]:
        camps: dict[Any, str] = dict(enumerate(camp_names(self.sheet)))
        return {
            f"point_{point.key}": _choice(
                point.label,
                camps | {"": "Nobody"} if point.optional else camps,
                required=not point.optional,
            )
            for point in self.rules.points
        }

    def awards(self) -> Json:
        return {"points": {p.key: self.cleaned_data[f"point_{p.key}"] for p in self.rules.points}}


class PenaltyForm(LineForm):
    title = "A penalty"

    def questions(self) -> dict[str, forms.Field]:
        names = side_names(self.sheet)
        return {
            **{f"adjust_{n}": _number(f"Add to {name}", initial=0) for n, name in enumerate(names)},
            "note": forms.CharField(
                label="What for (everyone can read it)", max_length=100, required=False
            ),
        }

    def line(self) -> Json:
        return {"adjust": self._series("adjust_"), "note": self.cleaned_data["note"]}


class PassForm(LineForm):
    title = verb = "All passed"

    def line(self) -> Json:
        return {"passed": True}


class TimeForm(LineForm):
    title = "Time called"
    verb = "End the game"

    def line(self) -> Json:
        return {"time": True}


class FinalForm(LineForm):
    title = "The final score"
    verb = "Save the final score"

    def questions(self) -> dict[str, forms.Field]:
        names: dict[Any, str] = dict(enumerate(side_names(self.sheet)))
        return {
            **{f"final_{side}": _number(name) for side, name in names.items()},
            "winner": _choice("Who won", {"": "The highest total"} | names, required=False),
            "time": forms.BooleanField(label="Time was called", required=False),
        }

    def offer_overrule(self) -> None:
        self.fields["overrule"] = forms.CharField(
            label="To accept a score that the rules cannot reach, say why (everyone can read it)",
            max_length=200,
            required=False,
        )

    def line(self) -> Json:
        given = {name: self.cleaned_data[name] for name in ("winner", "time")}
        overrule = self.cleaned_data.get("overrule", "")
        return {"final": self._series("final_"), **given, "overrule": overrule}


class UndoForm(LineForm):
    target = forms.UUIDField(widget=forms.HiddenInput)

    def line(self) -> Json:
        return {"undo": str(self.cleaned_data["target"])}


FORMS: dict[str, type[LineForm]] = {
    "points": PointsForm,
    "count": CountForm,
    "penalty": PenaltyForm,
    "pass": PassForm,
    "time": TimeForm,
    "final": FinalForm,
    "undo": UndoForm,
}


def usual_form(rules: Rules) -> str:
    """Point by point for a short list in which some can be missing, and otherwise by count."""
    short = len(rules.points) <= 6 and any(point.optional for point in rules.points)
    return "points" if short else "count"


def filled_from(line: Json) -> tuple[str, Json]:
    """The form that corrects this stored line, and its initial values."""
    initial = {f"point_{key}": side for key, side in line.get("points", {}).items()}
    for series in ("taken", "adjust"):
        initial |= {f"{series}_{n}": value for n, value in enumerate(line.get(series, []))}
    kinds = {"points": "points", "adjust": "penalty", "passed": "pass", "time": "time"}
    return next((kinds[field] for field in line if field in kinds), "count"), line | initial


def _bidding(board: Scoreboard) -> dict[str, forms.Field]:
    rules = board.rules
    if rules.min_bid is None:
        return {}
    needed = rules.all_pass != "play"
    nobody = {} if needed else {"": "No bid"}
    seats: dict[Any, str] = dict(enumerate(board.seats))
    fields = {
        "bidder": _choice("Who bid", seats | nobody, required=needed),
        "bid": _choice("The bid", bid_labels(rules) | nobody, required=needed),
    }
    if rules.partners == "called":
        fields["partner"] = _choice("Partner", seats | {"": "Alone"}, required=False)
    return fields
