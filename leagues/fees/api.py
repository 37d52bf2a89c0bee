"""The fees and the treasurer's sheet. All sums are in cents."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.core.api import Body, ClubView, DayField, EntryNumberField, operation
from leagues.fees.forms import CONSOLATION_PLACES, PLACES
from leagues.fees.money import MAX_CENTS
from leagues.fees.queries import TreasurersSheet, purse_in_use, purse_of, treasurers_sheet
from leagues.fees.rates import NIGHTLY
from leagues.fees.services import set_fees, turn_fees_off
from leagues.models import CashLine, EarlierFee, NamedPrize, Prize, Purse
from leagues.ranking.prizes import WHOLE, Stake


class PotSerializer(serializers.Serializer[Any]):
    amount = serializers.IntegerField(min_value=0, max_value=MAX_CENTS, required=False)
    share = serializers.IntegerField(
        min_value=0, max_value=WHOLE, required=False, help_text="In hundredths of a percent."
    )

    def validate(self, attrs: Body) -> Body:
        if "place" in self.fields and "place" not in attrs:
            raise serializers.ValidationError("Give a place, and either an amount or a share.")
        if attrs.get("amount") and attrs.get("share"):
            raise serializers.ValidationError("Give either an amount or a share.")
        return attrs


class PrizeSerializer(PotSerializer):
    place = serializers.IntegerField(
        min_value=NIGHTLY, max_value=PLACES[-1], help_text="0 is the nightly prize."
    )


class ConsolationPrizeSerializer(PrizeSerializer):
    place = serializers.IntegerField(min_value=1, max_value=CONSOLATION_PLACES[-1])


class FeesSerializer(serializers.Serializer[Any]):
    symbol = serializers.CharField(max_length=4, allow_blank=True)
    entry_fee = serializers.IntegerField(min_value=0, max_value=MAX_CENTS)
    night_fee = serializers.IntegerField(min_value=0, max_value=MAX_CENTS)
    dues = serializers.IntegerField(min_value=0, max_value=MAX_CENTS, help_text="For each player.")
    pot = PotSerializer(help_text="What each night adds to the rolling pot.")
    prizes = PrizeSerializer(many=True)
    consolation_prizes = ConsolationPrizeSerializer(many=True)


class FeesChangeSerializer(FeesSerializer):
    starts = DayField(
        help_text="When new fees and a new nightly prize start. By default tonight or, once "
        "its play has begun, tomorrow. Alone, it moves the last change to that date."
    )


class EarlierFeeSerializer(serializers.ModelSerializer[EarlierFee]):
    class Meta:
        model = EarlierFee
        fields = ["kind", "before", "amount", "share"]


class CashLineSerializer(serializers.ModelSerializer[CashLine]):
    category = serializers.ChoiceField(CashLine.Kind.choices, source="kind")
    amount = serializers.IntegerField(
        min_value=-MAX_CENTS, max_value=MAX_CENTS, help_text="Below 0 for an expense."
    )
    date = DayField(required=False, help_text="Tonight if left out.")

    class Meta:
        model = CashLine
        fields = ["id", "date", "category", "note", "amount"]


class NamedPrizeSerializer(serializers.ModelSerializer[NamedPrize]):
    won_by = serializers.ChoiceField(NamedPrize.Kind.choices, source="kind")
    amount = serializers.IntegerField(min_value=0, max_value=MAX_CENTS, required=False)
    winner = EntryNumberField(
        source="winner.number", allow_null=True, required=False, help_text="Null: the results say."
    )
    date = DayField(allow_null=True, required=False, help_text="When the rolling pot was won.")

    class Meta:
        model = NamedPrize
        fields = ["id", "won_by", "name", "amount", "winner", "date"]


class DuesSerializer(serializers.Serializer[Any]):
    player = serializers.IntegerField(source="player.pk")
    name = serializers.CharField(source="player.name")
    owes = serializers.IntegerField()
    paid = serializers.IntegerField()


class AccountSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(source="entry.number")
    name = serializers.CharField(source="entry.name")
    owes = serializers.IntegerField()
    paid = serializers.IntegerField()
    due = serializers.IntegerField()
    dues = DuesSerializer(many=True)


class PayoutSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(source="entry.number")
    name = serializers.CharField(source="entry.name")
    amount = serializers.IntegerField()
    reason = serializers.CharField()
    key = serializers.CharField()
    paid = serializers.IntegerField()
    to_pay = serializers.IntegerField(help_text="Below 0 if a correction has left it overpaid.")


class TreasurersSheetSerializer(FeesSerializer):
    in_use = serializers.BooleanField(help_text="If not, the rest is empty.")
    earlier = EarlierFeeSerializer(many=True)
    accounts = AccountSerializer(many=True, source="sheet.accounts")
    payouts = PayoutSerializer(many=True, source="sheet.payouts")
    owed = serializers.IntegerField(source="sheet.owed")
    paid = serializers.IntegerField(source="sheet.paid_in")
    due = serializers.IntegerField(source="sheet.due")
    named_prizes = NamedPrizeSerializer(many=True)
    cash_lines = CashLineSerializer(many=True, source="sheet.lines")
    cash = serializers.IntegerField(source="sheet.cash", help_text="In hand.")
    to_pay = serializers.IntegerField(source="sheet.to_pay")
    overpaid = serializers.IntegerField(source="sheet.overpaid")
    rolling_pot = serializers.IntegerField(source="sheet.rolling_pot")
    left = serializers.IntegerField(source="sheet.left", help_text="cash - to_pay - rolling_pot")


@extend_schema(tags=["fees"])
class Fees(ClubView):
    @operation(status=204)
    def delete(self) -> None:
        """Turn fees off. The records are kept."""
        turn_fees_off(purse_in_use(self.competition), by=self.actor)

    @operation(gives=TreasurersSheetSerializer)
    def get(self) -> Body:
        """The fees and the treasurer's sheet, in cents. Only for organisers."""
        self.require_organiser()
        return _sheet(purse_of(self.competition))

    @operation(takes=FeesChangeSerializer, gives=TreasurersSheetSerializer)
    def patch(self, body: Body) -> Body:
        """Turn fees on, or change them. A list of prizes replaces the whole of that list."""
        given = _settings(Purse.objects.filter(competition=self.competition).first()) | body
        given["stakes"] = _stakes(given.pop("prizes"))
        given["consolation_stakes"] = _stakes(given.pop("consolation_prizes"))
        given["pot"] = Stake(**given["pot"])
        return _sheet(set_fees(self.competition, by=self.actor, **given))


def _stakes(prizes: list[Body]) -> dict[int, Stake]:
    return {each["place"]: Stake(each.get("amount", 0), each.get("share", 0)) for each in prizes}


def _settings(purse: Purse | None) -> Body:
    prizes = (purse.prizes if purse else Prize.objects.none()).values("place", "amount", "share")
    own = purse or Purse()
    return {name: getattr(own, name) for name in ("symbol", "entry_fee", "night_fee", "dues")} | {
        "pot": {"amount": own.pot_amount, "share": own.pot_share},
        "prizes": list(prizes.filter(consolation=False)),
        "consolation_prizes": list(prizes.filter(consolation=True)),
    }


def _sheet(purse: Purse | None) -> Body:
    return _settings(purse) | {
        "in_use": purse is not None,
        "earlier": purse.earlier_fees.all() if purse else [],
        "named_prizes": purse.named_prizes.select_related("winner") if purse else [],
        "sheet": treasurers_sheet(purse) if purse else TreasurersSheet([], []),
    }
