"""How the standings are ranked, asked in plain words."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms

from leagues.core.fields import DayField
from leagues.ranking.settings import Award, RankingSettings
from leagues.ranking.wording import MEASURES, TIE_BREAKS
from pitchleague.plumbing.edit_forms import EditForm

TIE_BREAK_FIELDS = tuple(f"tie_break_{position}" for position in range(1, len(TIE_BREAKS) + 1))
ABSENCES = {
    "bye": "A bye",
    "sit_out": "Sitting out a round",
    "forfeit_win": "When the other side forfeits or has withdrawn",
    "forfeit_loss": "Forfeiting",
    "before_joining": "Each round missed by joining late",
    "after_withdrawing": "Each round missed after withdrawing",
}
SCORES = {"nothing": "Nothing", "fixed": "A fixed score", "average": "Their own average"}
RESULTS = {"none": "Not played", "win": "A win", "draw": "A draw", "loss": "A loss"}


def _choices(names: Mapping[Any, str]) -> list[tuple[str, str]]:
    return [(str(key), name.capitalize()) for key, name in names.items()]


def _league_points(label: str) -> forms.DecimalField:
    hint = "Use whole or half points, such as 2 or 0.5."
    return forms.DecimalField(
        label=label,
        min_value=-100,
        max_value=100,
        step_size=Decimal("0.5"),
        decimal_places=1,
        error_messages=dict.fromkeys(["step_size", "max_decimal_places"], hint),
    )


class RankingForm(EditForm):
    """Starts from `settings`. Once it is valid, `settings` holds the organiser's answers."""

    template_name = "leagues/competitions/_ranking_form.html"

    measure = forms.ChoiceField(label="Rank by", choices=_choices(MEASURES))
    wins_count = forms.ChoiceField(
        label="When a match has several games",
        choices=[("matches", "The match is one win"), ("games", "Each game is a win")],
    )
    win = _league_points("A win")
    draw = _league_points("A draw")
    loss = _league_points("A loss")
    drop_worst = forms.IntegerField(
        label="Worst nights to drop",
        help_text="A missed night is a night of nothing, so it usually goes first.",
        min_value=0,
        max_value=100,
    )
    minimum_games = forms.IntegerField(
        label="Games needed for a place",
        help_text="Anyone with fewer is listed below the rest.",
        min_value=0,
        max_value=10_000,
    )
    halves = forms.BooleanField(label="Also rank each half of the season", required=False)
    second_half_starts = DayField(
        label="The second half starts on",
        help_text="Leave it empty to split the nights evenly.",
        required=False,
    )

    def __init__(
        self,
        data: Mapping[str, Any] | None = None,
        *,
        settings: RankingSettings,
        prefix: str | None = None,
    ) -> None:
        super().__init__(data, prefix=prefix, initial=_answers(settings))
        self.settings = settings
        for position, name in enumerate(TIE_BREAK_FIELDS):
            self.fields[name] = forms.ChoiceField(
                label="Then by" if position else "Break ties by",
                choices=[("", "Nothing more"), *_choices(TIE_BREAKS)],
                required=False,
            )
        for name in ABSENCES:
            self.fields[f"{name}_result"] = forms.ChoiceField(label="Counts as", choices=RESULTS)
            self.fields[f"{name}_score"] = forms.ChoiceField(label="Scores", choices=SCORES)
            self.fields[f"{name}_points"] = forms.IntegerField(
                label="Fixed score", required=False, min_value=-10_000, max_value=10_000
            )

    def tie_breaks(self) -> list[forms.BoundField]:
        """Those in use and two spare: all eight at once would only be clutter."""
        fields = [self[name] for name in TIE_BREAK_FIELDS]
        in_use = max((count for count, field in enumerate(fields, 1) if field.value()), default=0)
        return fields[: in_use + 2]

    def absences(self) -> list[tuple[str, list[forms.BoundField]]]:
        parts = ("result", "score", "points")
        return [
            (title, [self[f"{name}_{part}"] for part in parts]) for name, title in ABSENCES.items()
        ]

    def clean(self) -> None:
        answers = self.cleaned_data
        tie_breaks: list[str] = []
        for name in TIE_BREAK_FIELDS:
            if answers.get(name) in tie_breaks:
                self.add_error(name, "This is already used above. Choose another, or nothing more.")
            elif answers.get(name):
                tie_breaks.append(answers[name])
        for name in ABSENCES:
            points = f"{name}_points"
            if answers.get(f"{name}_score") == "fixed" and answers.get(points, 0) is None:
                self.add_error(points, "Say how many points the fixed score is.")
        if self.errors:
            return
        awards = {
            name: Award(
                score=answers[f"{name}_score"],
                points=answers[f"{name}_points"] or 0,
                result=answers[f"{name}_result"],
            )
            for name in ABSENCES
        }
        plain = {name: answers[name] for name in self.base_fields}
        self.settings = RankingSettings.model_validate(plain | awards | {"tie_breaks": tie_breaks})


def _answers(settings: RankingSettings) -> dict[str, Any]:
    answers = settings.model_dump(mode="json")
    answers.update(zip(TIE_BREAK_FIELDS, answers.pop("tie_breaks"), strict=False))
    for name in ("win", "draw", "loss"):
        answers[name] = f"{answers[name]:g}"
    for name in ABSENCES:
        award = answers.pop(name)
        if award["score"] != "fixed":
            award["points"] = None
        answers.update({f"{name}_{part}": value for part, value in award.items()})
    return answers
