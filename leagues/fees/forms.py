"""Forms for fees, prizes, payments and the cash book."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal
from django.core.exceptions import ValidationError

from leagues.core.fields import DayField, NameChoiceField, as_field_error, name_field
from leagues.core.tonight import day_name, tonights_date
from leagues.fees.money import MAX_CENTS, plain_money, read_money, read_stake, show_stake
from leagues.fees.queries import Account
from leagues.fees.rates import NIGHTLY, default_start
from leagues.models import CashLine, Competition, NamedPrize, Player, Purse
from leagues.ranking.prizes import Stake
from pitchleague.plumbing.edit_forms import EditForm

PLACES = range(1, 17)
CONSOLATION_PLACES = range(1, 5)
_USUAL_PLACES = 4


class MoneyField(forms.CharField):
    """Cleans to cents, or None when empty."""

    def __init__(self, *, signed: bool = False, **extra: Any) -> None:
        widget = forms.TextInput({} if signed else {"inputmode": "decimal"})
        super().__init__(widget=widget, **extra)
        self.signed = signed

    def prepare_value(self, value: Any) -> Any:
        return plain_money(value) if isinstance(value, int) else value

    @as_field_error()
    def clean(self, value: Any) -> int | None:
        cents = read_money(text) if (text := super().clean(value)) else None
        if cents and cents < 0 and not self.signed:
            raise ValidationError("Write the amount without a minus sign.")
        return cents


class StakeField(forms.CharField):
    @as_field_error()
    def clean(self, value: Any) -> Stake:
        return read_stake(text) if (text := super().clean(value)) else Stake()


def _start_hint(purse: Purse | None) -> str:
    if purse is None:
        return "Leave it empty to charge for nights already played too."
    day = default_start(purse.competition)
    kept = "Earlier nights keep their"
    if day > tonights_date(purse.competition.club):
        kept = "Play has begun, so tonight and earlier nights keep their"
    return f"Leave it empty to start on {day_name(day)}. {kept} fees and nightly prizes."


class FeesForm(EditForm):
    symbol = forms.CharField(label="Currency sign", max_length=4, initial="$", required=False)
    entry_fee = MoneyField(label="To enter", required=False)
    night_fee = MoneyField(label="For each night played", required=False)
    dues = MoneyField(label="Dues for each player", required=False, help_text="Once a season.")
    pot = StakeField(
        label="Added to the rolling pot each night",
        help_text="It grows until you say who has won it.",
        required=False,
    )
    starts = DayField(label="From", required=False)

    def __init__(self, data: Any, *, purse: Purse | None) -> None:
        super().__init__(data, initial=dict(vars(purse)) if purse else None)
        self.fields["starts"].help_text = _start_hint(purse)
        if purse and purse.pot_stake != Stake():
            self.initial["pot"] = show_stake(purse.pot_stake)
        labels = {place: f"{ordinal(place)} place" for place in PLACES}
        for place, label in {NIGHTLY: "Each night's winner", **labels}.items():
            self.fields[f"prize_{place}"] = StakeField(label=label, required=False)
        for place in CONSOLATION_PLACES:
            label = f"{ordinal(place)} in the consolation"
            self.fields[f"consolation_{place}"] = StakeField(label=label, required=False)
        for prize in purse.prizes.all() if purse else ():
            name = "consolation" if prize.consolation else "prize"
            self.initial[f"{name}_{prize.place}"] = show_stake(prize.stake)

    def usual_places(self) -> list[forms.BoundField]:
        return [self[f"prize_{place}"] for place in PLACES[:_USUAL_PLACES]]

    def folded_places(self) -> Iterator[tuple[str, list[forms.BoundField], bool]]:
        """Each group's title and fields, and whether any of them pays."""
        for title, name, places in (
            ("More places", "prize", PLACES[_USUAL_PLACES:]),
            ("A tournament’s consolation", "consolation", CONSOLATION_PLACES),
        ):
            fields = [self[f"{name}_{place}"] for place in places]
            yield title, fields, any(field.value() for field in fields)

    def fees(self) -> dict[str, Any]:
        """As `set_fees` takes them."""
        given = self.cleaned_data
        return {
            **{name: given[name] for name in ("symbol", "pot", "starts")},
            **{name: given[name] or 0 for name in ("entry_fee", "night_fee", "dues")},
            "stakes": {place: given[f"prize_{place}"] for place in (NIGHTLY, *PLACES)},
            "consolation_stakes": {at: given[f"consolation_{at}"] for at in CONSOLATION_PLACES},
        }


class PaymentForm(forms.Form):
    amount = MoneyField(signed=True, help_text="With a minus sign for money handed back.")
    day = DayField(label="Date")

    def __init__(self, data: Any, *, account: Account, today: date) -> None:
        super().__init__(data, initial={"amount": max(account.due, 0) or None, "day": today})
        if account.dues:
            players = Player.objects.filter(pk__in=[dues.player.pk for dues in account.dues])
            self.fields["player"] = NameChoiceField(
                players, label="For the dues of", empty_label="Nobody in particular", required=False
            )
        self.fields["waived"] = forms.BooleanField(label="Waived, not paid", required=False)


class OwnFeeForm(EditForm):
    amount = MoneyField(
        label="Entry fee", required=False, help_text="It covers any dues too. Empty for the usual."
    )


class TickForm(forms.Form):
    day = DayField()
    paid = forms.BooleanField(required=False)
    seen = forms.IntegerField(required=False)


class PayPrizeForm(forms.Form):
    key = forms.CharField()
    amount = forms.IntegerField(min_value=-MAX_CENTS, max_value=MAX_CENTS)


class CashLineForm(forms.Form):
    sign = forms.TypedChoiceField(
        label="The money was",
        choices=[(-1, "Spent"), (1, "Taken in")],
        coerce=int,
        initial=-1,
        widget=forms.RadioSelect,
    )
    kind = forms.ChoiceField(label="For", choices=CashLine.Kind.choices)
    amount = MoneyField()
    note = forms.CharField(max_length=200, required=False)
    day = DayField(label="Date")

    def line(self) -> dict[str, Any]:
        """As `add_cash_line` takes it."""
        given = dict(self.cleaned_data)
        given["amount"] *= given.pop("sign")
        return given


class CarryOverForm(forms.Form):
    amount = MoneyField(required=False, help_text="Up to what is left with the club.")
    with_pot = forms.BooleanField(label="Carry the rolling pot over too", required=False)

    def __init__(self, data: Any, *, competition: Competition, left: int, pot: int) -> None:
        others = competition.club.competitions.filter(purse__in_use=True).exclude(pk=competition.pk)
        super().__init__(data, initial={"amount": max(left, 0), "with_pot": True})
        hint = "Only those with fees on are listed. A copy for next season has them on."
        into = forms.ModelChoiceField(others, label="To", help_text=hint)
        self.fields = {"into": into, **self.fields}
        if not pot:
            del self.fields["with_pot"]


class NamedPrizeForm(EditForm):
    kind = forms.ChoiceField(
        label="Prize",
        choices=[each for each in NamedPrize.Kind.choices if each[0] != NamedPrize.Kind.POT],
        help_text="Low score is the lowest average. Sets are known only for games kept on a pad.",
    )
    name = name_field(required=False, help_text="Such as Sportsmanship. It can be left empty.")
    amount = MoneyField()
    date = DayField(label="Won on")

    def __init__(self, data: Any, *, prize: NamedPrize) -> None:
        initial = vars(prize) | {"amount": prize.amount or None, "winner": prize.winner_id}
        super().__init__(data, initial=initial)
        is_pot = prize.kind == NamedPrize.Kind.POT
        self.fields["winner"] = NameChoiceField(
            prize.purse.competition.entries.all(),
            required=is_pot,
            empty_label="Choose" if is_pot else "From the results, or not yet known",
        )
        for name in ("kind", "name", "amount") if is_pot else ("date",):
            del self.fields[name]
