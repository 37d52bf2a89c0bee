"""Forms that start a competition, and change its settings, schedule and ranking."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms

from leagues.competitions.competition_templates import TEMPLATES, USUAL_HANDS, Template
from leagues.competitions.services.competitions import Answers
from leagues.competitions.services.schedule import Plan, check_skipped_dates
from leagues.competitions.services.stages import MOST_GAMES
from leagues.core import fields
from leagues.core.fields import DayField, Kind, list_field, name_field, number_field
from leagues.core.names import in_name_order
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.formats.deciding import Decide
from leagues.formats.round_robin import MAX_CYCLES
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.models import Club, Player, Stage
from leagues.models.stages import formats_with
from leagues.ranking.settings import Award, RankingSettings
from leagues.ranking.wording import MEASURES, TIE_BREAKS
from pitchleague.plumbing.edit_forms import EditForm
from scoring.rules_form import HouseRulesForm

_TIMES = ("Once", "Twice", "Three times", "Four times")[:MAX_CYCLES]
_KINDS = {
    Kind.PARTNERSHIP: "Pairs",
    Kind.TEAM: "Teams of four, on two tables",
    Kind.PLAYER: "Singles",
}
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


def playoff_places_field() -> forms.Field:
    hint = "The standings draw a line there. Leave it empty for no playoffs."
    label = "How many make the playoffs"
    return number_field(label, 2, ENTRIES_IN_A_COMPETITION, hint, required=False)


class ScheduleForm(EditForm):
    first_night = DayField(label="First night", help_text="Later nights fall on the same weekday.")
    cycles = forms.TypedChoiceField(
        label="Everyone meets", choices=list(enumerate(_TIMES, start=1)), coerce=int
    )
    rounds_a_night = number_field("Opponents each night", 1, 20, initial=1)
    skip = fields.DaysField(
        label="Dates to skip", required=False, help_text="Such as 2027-03-16, 2027-04-06."
    )


class NewCompetitionForm(forms.Form):
    """Asks only what the template leaves open."""

    name = name_field()

    def __init__(self, data: Any, *, club: Club, template: Template) -> None:
        today = tonights_date(club)
        initial = {"name": f"{template.title} {today.year}", "first_night": today}
        super().__init__(data, initial=initial)
        self.template = template
        self._ask_who(club)
        self._ask_how(club)
        if template.has_schedule:
            self.fields.update(ScheduleForm().fields)
            self.fields["playoff_places"] = playoff_places_field()

    def _ask_who(self, club: Club) -> None:
        kinds = self.template.entry_kinds
        hint = fields.LIST_HINTS[kinds[0]]
        if len(kinds) > 1:
            choices = [(kind, _KINDS[kind]) for kind in kinds]
            self.fields["entry_kind"] = forms.ChoiceField(label="Played by", choices=choices)
        self.fields["names"] = list_field("Who plays", f"{hint} Or add them later.", required=False)
        if kinds[0] == Kind.PLAYER:
            known: Any = club.players.filter(retired=False)
        else:
            known = club.partnerships.filter(first__retired=False, second__retired=False)
            known = known.select_related("first", "second")
        self.has_members = known.exists()
        self.fields["members"] = fields.NameCheckboxesField(
            known, label="Already in the club", required=False
        )

    def _ask_how(self, club: Club) -> None:
        template = self.template
        self.fields["rules"] = fields.RulesField(club)
        if len(template.formats) > 1:
            pools = formats_with("has_schedule")
            choices = [(way, "Pools" if way in pools else way.label) for way in template.formats]
            self.fields["format"] = forms.ChoiceField(label="Format", choices=choices)
        if template.ends_by == "target":
            hint = "Leave it empty for the game's own target."
            self.fields["length"] = number_field("Play to", 1, 10_000, hint, required=False)
        if template.ends_by == "hands":
            self.fields["length"] = number_field("Hands in a game", 1, 200, initial=USUAL_HANDS)
        if template.ends_by != "target":
            hint = (
                "Only for games that have one: here it cannot win outright. "
                "Leave it empty for twice the top bid."
            )
            self.fields["moon"] = number_field("Points for a moon", 1, 10_000, hint, required=False)
        if len(template.entry_kinds) > 1:
            self.fields.update(MatchLengthForm().fields)
            self.fields["decided_by"].required = False
            self.initial["decided_by"] = template.suggests or template.decided_by

    def rosters(self) -> list[Roster]:
        kind = self.cleaned_data.get("entry_kind") or self.template.entry_kinds[0]
        members = [
            Roster((one.name,) if isinstance(one, Player) else (one.first.name, one.second.name))
            for one in in_name_order(self.cleaned_data["members"])
        ]
        return members + fields.read_list(self.cleaned_data["names"], kind)

    def answers(self) -> Answers:
        given = self.cleaned_data
        asked = ("entry_kind", "format", "length", "moon", "games", "decided_by", "playoff_places")
        schedule = {name: given[name] for name in Plan.model_fields if name in given}
        plan = Plan(**schedule) if schedule else None
        if plan:
            check_skipped_dates(plan)
        return Answers(
            schedule=plan,
            **{name: given[name] for name in asked if name in given},
        )


class CopyForm(forms.Form):
    name = name_field("Name of the new one")


class CompetitionForm(EditForm):
    name = name_field(help_text="Its address stays the same.")
    asks_confirmation = forms.BooleanField(
        label="Ask the other side to confirm each result", required=False
    )
    archived = forms.BooleanField(label="It is over: list it under past seasons", required=False)


class MatchLengthForm(EditForm):
    games = number_field("Games in a match", 1, MOST_GAMES, initial=1)
    decided_by = forms.TypedChoiceField(
        label="With more than one game",
        choices=[(way.value, way.label) for way in Decide],
        coerce=Decide,
        widget=forms.RadioSelect,
    )

    @classmethod
    def of(cls, data: Any, stage: Stage) -> "MatchLengthForm":
        """While a match is one game, nobody has yet chosen how several would be decided."""
        template = TEMPLATES.get(stage.competition.template)
        unchosen = stage.games == 1 and stage.handler.has_table and template and template.suggests
        return cls(data, initial={"games": stage.games, "decided_by": unchosen or stage.decided_by})


class StageRulesForm(EditForm, HouseRulesForm):
    """The rules that a stage is played by."""


class PickRulesForm(forms.Form):
    def __init__(self, data: Any, *, club: Club) -> None:
        super().__init__(data)
        self.fields["rules"] = fields.RulesField(club)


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
    drop_worst = number_field(
        "Worst nights to drop", 0, 100, "A missed night scores 0, so it is usually dropped first."
    )
    minimum_games = number_field(
        "Games needed for a place", 0, 10_000, "Anyone with fewer is listed below the rest."
    )
    halves = forms.BooleanField(label="Also rank each half of the season", required=False)
    second_half_starts = DayField(
        label="The second half starts on",
        help_text="Leave it empty to split the nights evenly.",
        required=False,
    )

    def __init__(
        self, data: Any = None, *, settings: RankingSettings, has_rounds: bool = True
    ) -> None:
        super().__init__(data, initial=_ranking_initial(settings))
        self.settings, self.has_rounds = settings, has_rounds
        self.awards = [name for name in ABSENCES if has_rounds or name.startswith("forfeit")]
        choices = [("", "Nothing more"), *_choices(TIE_BREAKS)]
        for position, name in enumerate(TIE_BREAK_FIELDS):
            label = "Then by" if position else "Break ties by"
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
        for name in self.awards:
            self.fields[f"{name}_result"] = forms.ChoiceField(label="Counts as", choices=RESULTS)
            self.fields[f"{name}_score"] = forms.ChoiceField(label="Scores", choices=SCORES)
            self.fields[f"{name}_points"] = number_field(
                "Fixed score", -10_000, 10_000, required=False
            )

    def tie_breaks(self) -> list[forms.BoundField]:
        """Those in use and two spare: all eight at once would only be clutter."""
        boxes = [self[name] for name in TIE_BREAK_FIELDS]
        in_use = max((count for count, box in enumerate(boxes, 1) if box.value()), default=0)
        return boxes[: in_use + 2]

    def absences(self) -> list[tuple[str, list[forms.BoundField]]]:
        parts = ("result", "score", "points")
        return [
            (ABSENCES[name], [self[f"{name}_{part}"] for part in parts]) for name in self.awards
        ]

    def clean(self) -> None:
        answers = self.cleaned_data
        tie_breaks: list[str] = []
        for name in TIE_BREAK_FIELDS:
            if answers.get(name) in tie_breaks:
                self.add_error(name, "This is already used above. Choose another, or nothing more.")
            elif answers.get(name):
                tie_breaks.append(answers[name])
        for name in self.awards:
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
            for name in self.awards
        }
        plain = dict(self.settings) | {name: answers[name] for name in self.base_fields}
        self.settings = RankingSettings.model_validate(plain | awards | {"tie_breaks": tie_breaks})


def _ranking_initial(settings: RankingSettings) -> dict[str, Any]:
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
