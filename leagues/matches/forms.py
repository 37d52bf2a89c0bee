"""Forms for a match's result and date, and for the hall's tables."""

from collections.abc import Sequence
from typing import Any

from django import forms

from leagues.core.fields import DayField, number_field
from leagues.matches.length import length_of
from leagues.matches.queries import ListedMatch
from leagues.matches.services.results import named_winner, winner_kept
from leagues.matches.services.whole_match import MOST_GAMES, TypedGame, places_of
from leagues.models import Match, MatchGame, MatchSide
from leagues.models.nights import CODE_LENGTH

MOST_TABLES = 512


class ScoreForm(forms.Form):
    """The final score of one game, which has no `link` until it is started."""

    time = forms.BooleanField(label="Time was called", required=False)
    overrule_note = forms.CharField(
        label="To accept a score that the rules cannot reach, say why (everyone can read it)",
        max_length=200,
        required=False,
    )

    def __init__(
        self,
        data: Any,
        sides: Sequence[str],
        *,
        board: int,
        number: int,
        link: MatchGame | None,
        alone: bool = True,
    ) -> None:
        """A form that is `alone` is bound only if its own button was pressed, and is not blank."""
        prefix = f"game-{board}-{number}"
        super().__init__(data if not alone or data.get("game") == prefix else None, prefix=prefix)
        self.alone = alone
        self.board, self.number, self.link = board, number, link
        self.columns = [f"total_{side}" for side in range(len(sides))]
        for column, name in zip(self.columns, sides, strict=True):
            self.fields[column] = number_field(name, -100_000, 100_000)
            self.fields[column].required = False
        self.fields["winner"] = forms.TypedChoiceField(
            label="Who won",
            choices=[("", "The highest score"), *enumerate(sides)],
            coerce=int,
            empty_value=None,
            required=False,
        )
        if link and link.game.finished:
            self.initial = dict(zip(self.columns, link.game.score, strict=False))
            self.initial.update(winner=named_winner(link.game), time=link.game.reason == "time")

    def clean(self) -> None:
        """Every total, or none of them and a winner."""
        typed = self.cleaned_data
        blank = [column for column in self.columns if typed.get(column, 0) is None]
        if len(blank) < len(self.columns):
            for column in blank:
                self.add_error(column, self.fields[column].error_messages["required"])
        elif self.alone and typed.get("winner") is None:
            self.add_error(None, "Type the scores, or choose who won.")

    def total_fields(self) -> list[forms.BoundField]:
        return [self[column] for column in self.columns]

    def is_unusual(self) -> bool:
        """Whether to unfold the winner and the time. Side 0 is a winner like any other."""
        named = self["winner"].value() not in {None, ""}
        return bool(self.errors or named or self["time"].value())

    def game(self) -> TypedGame:
        given = dict(self.cleaned_data)
        totals = [total for column in self.columns if (total := given.pop(column)) is not None]
        if totals and self.link and not self.link.game.scored and "winner" not in self.changed_data:
            # The order of games won is a guess, so a score may have another winner.
            given["winner"] = winner_kept(self.link.game, totals, time=given["time"])
        return TypedGame(totals, **given)

    def score(self) -> dict[str, Any]:
        """As `enter_score` takes it."""
        return dict(vars(self.game()), board=self.board, number=self.number, link=self.link)


class WholeMatchForm(forms.Form):
    """A `ScoreForm` for each game that the match has or could have. `labels` are by table."""

    def __init__(
        self, data: Any, match: Match, links: Sequence[MatchGame], labels: Sequence[Sequence[str]]
    ) -> None:
        super().__init__(data)
        # An even number of games can end level, and a knockout then plays one more.
        decider = match.stage.handler.must_win and length_of(match).games % 2 == 0
        played = {(link.board, link.number): link for link in links}
        self.parts = []
        for board, number in places_of(match, max(length_of(match).games + decider, len(links))):
            link = played.get((board, number))
            form = ScoreForm(
                data, labels[board], board=board, number=number, link=link, alone=False
            )
            table = f", {'second' if board else 'first'} table" * (len(labels) > 1)
            self.parts.append((f"Game {number}{table}", form))

    def clean(self) -> None:
        if any(form.errors for _, form in self.parts):
            raise forms.ValidationError("Nothing was saved. Check the games marked below.")
        for (title, _), game in zip(self.parts, self.games(), strict=False):
            if _is_blank(game):
                raise forms.ValidationError(f"{title} is blank, but a later game is not.")

    def games(self) -> list[TypedGame]:
        games = [form.game() for _, form in self.parts]
        while games and _is_blank(games[-1]):
            games.pop()
        return games


def _is_blank(game: TypedGame) -> bool:
    return not game.totals and game.winner is None


class GamesWonForm(forms.Form):
    def __init__(self, data: Any, match: ListedMatch) -> None:
        super().__init__(data)
        for side in match.sides:
            won = side.games_won if match.begun_games else None
            label = f"Games won by {side.label}"
            self.fields[f"won_{side.position}"] = number_field(label, 0, MOST_GAMES, initial=won)


class ForfeitForm(forms.Form):
    def __init__(self, data: Any, *, sides: Sequence[MatchSide]) -> None:
        super().__init__(data)
        self.fields["positions"] = forms.TypedMultipleChoiceField(
            label="Who did not play",
            choices=[(side.position, side.name) for side in sides],
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Tick the side that forfeits, or both."},
        )


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Tonight’s code",
        help_text=f"{CODE_LENGTH} letters, from the organiser.",
        max_length=3 * CODE_LENGTH,
        widget=forms.TextInput(
            attrs={"autocapitalize": "characters", "autocomplete": "off", "spellcheck": "false"}
        ),
    )
    table = number_field("Your table’s number", 1, 32_000)

    def clean_code(self) -> str:
        return "".join(filter(str.isalpha, self.cleaned_data["code"])).upper()


class TablesForm(forms.Form):
    count = number_field("Tables in the hall", 1, MOST_TABLES)


class MoveForm(forms.Form):
    day = DayField(label="New date")
