"""Who is here, for suggested partnerships, and the one setting that ratings have."""

from typing import Any

from django import forms

from leagues.core.fields import NameCheckboxesField
from leagues.models import Club, Player
from leagues.ranking.ratings.skills import DEFAULT_PRIOR, POINTS_PER_SKILL
from pitchleague.plumbing.edit_forms import EditForm

LEAST_SPREAD, MOST_SPREAD = 20, 400


class PresentForm(forms.Form):
    def __init__(self, data: Any, *, club: Club) -> None:
        super().__init__(data)
        self.fields["player"] = NameCheckboxesField(
            club.players.filter(retired=False),
            label="Who is playing?",
            error_messages={"invalid_choice": "One of those players is no longer in the club."},
        )

    def clean_player(self) -> list[Player]:
        players = list(self.cleaned_data["player"])
        if len(players) < 4:
            raise forms.ValidationError("Tick at least four players, to make two pairs.")
        return players


class SpreadForm(EditForm):
    spread = forms.IntegerField(
        min_value=LEAST_SPREAD,
        max_value=MOST_SPREAD,
        label="How far a typical player is from average, in rating points",
        help_text=(
            f"{DEFAULT_PRIOR * POINTS_PER_SKILL:.0f} suits most clubs. Raise it where beginners "
            "play experts, and ratings will spread out sooner."
        ),
    )
