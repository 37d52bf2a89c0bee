"""Forms for fees, prizes and payments."""

from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal
from django.core.exceptions import ValidationError

from leagues.core.fields import DayField, as_field_error
from leagues.core.tonight import day_name, tonights_date
from leagues.fees.money import plain_money, read_money, read_stake, show_stake
from leagues.fees.rates import NIGHTLY, default_start
from leagues.models import Purse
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
            raise ValidationError("A fee cannot be below zero.")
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
    starts = DayField(label="From", required=False)

    def __init__(self, data: Any, *, purse: Purse | None) -> None:
        super().__init__(data, initial=dict(vars(purse)) if purse else None)
        self.fields["starts"].help_text = _start_hint(purse)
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

    def lower_places(self) -> list[forms.BoundField]:
        return [self[f"prize_{place}"] for place in PLACES[_USUAL_PLACES:]]

    def pays_lower_places(self) -> bool:
        return any(field.value() for field in self.lower_places())

    def consolation_places(self) -> list[forms.BoundField]:
        return [self[f"consolation_{place}"] for place in CONSOLATION_PLACES]

    def pays_consolation(self) -> bool:
        return any(field.value() for field in self.consolation_places())

    def fees(self) -> dict[str, Any]:
        """As `set_fees` takes them."""
        given = self.cleaned_data
        return {
            "symbol": given["symbol"],
            "entry_fee": given["entry_fee"] or 0,
            "night_fee": given["night_fee"] or 0,
            "starts": given["starts"],
            "stakes": {place: given[f"prize_{place}"] for place in (NIGHTLY, *PLACES)},
            "consolation_stakes": {at: given[f"consolation_{at}"] for at in CONSOLATION_PLACES},
        }


class PaymentForm(forms.Form):
    amount = MoneyField(signed=True, help_text="With a minus sign for money handed back.")
    day = DayField(label="Date")


class OwnFeeForm(EditForm):
    amount = MoneyField(label="Entry fee", required=False, help_text="Empty for the usual fee.")


class TickForm(forms.Form):
    day = DayField()
    paid = forms.BooleanField(required=False)
