"""One entry's fee and payments. All sums are in cents, and only organisers see them."""

from datetime import date
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.core.api import Body, ClubView, DayField, operation
from leagues.core.tonight import tonights_date
from leagues.fees import services
from leagues.fees.api import AccountSerializer
from leagues.fees.money import MAX_CENTS
from leagues.fees.queries import Account, account_of, purse_in_use
from scoring.engine import Refusal


class PaymentSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    amount = serializers.IntegerField(
        min_value=-MAX_CENTS, max_value=MAX_CENTS, help_text="Below 0 for money handed back."
    )
    date = DayField(required=False, help_text="Tonight if left out.")
    player = serializers.IntegerField(
        source="player_id", required=False, allow_null=True, help_text="Whose dues it is for."
    )
    waived = serializers.BooleanField(default=False, help_text="No longer owed, and not paid.")


class PrizePaymentSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    key = serializers.CharField(source="prize")
    reason = serializers.CharField()
    amount = serializers.IntegerField(help_text="As in a payment: below 0 when paid out.")
    date = DayField()


class OwnFeeSerializer(serializers.Serializer[Any]):
    own_fee = serializers.IntegerField(
        min_value=0, max_value=MAX_CENTS, allow_null=True, help_text="Null for the usual entry fee."
    )


class StatementSerializer(AccountSerializer):
    own_fee = serializers.IntegerField(source="entry.fee", allow_null=True)
    payments = PaymentSerializer(many=True)
    prize_payments = PrizePaymentSerializer(many=True)


class PaidSerializer(serializers.Serializer[Any]):
    paid = serializers.BooleanField(help_text="False takes back that night's tick.")


class _AccountView(ClubView):
    def account(self, entry: int) -> Account:
        return account_of(purse_in_use(self.competition), self.entry(entry))


@extend_schema(tags=["fees"])
class OneAccount(_AccountView):
    @extend_schema(operation_id="retrieve_account")
    @operation(gives=StatementSerializer)
    def get(self, entry: int) -> Account:
        """What the entry owes, and each of its payments."""
        self.require_organiser()
        return self.account(entry)

    @extend_schema(operation_id="update_account")
    @operation(takes=OwnFeeSerializer, gives=StatementSerializer)
    def patch(self, body: Body, entry: int) -> Account:
        """Give the entry a different entry fee."""
        if "own_fee" in body:
            purse, found = purse_in_use(self.competition), self.entry(entry)
            services.set_own_fee(purse, found, body["own_fee"], by=self.actor)
        return self.account(entry)


@extend_schema(tags=["fees"])
class Payments(_AccountView):
    @operation(takes=PaymentSerializer, gives=StatementSerializer, status=201)
    def post(self, body: Body, entry: int) -> Account:
        """Record a payment."""
        purse, day = purse_in_use(self.competition), body.get("date") or tonights_date(self.club)
        found, named = self.entry(entry), body.get("player_id")
        payers = {dues.player.pk: dues.player for dues in self.account(entry).dues}
        if named is not None and named not in payers:
            raise Refusal(f"That player owes no dues with {found}.")
        how = {"player": named and payers[named], "waived": body["waived"]}
        services.record_payment(purse, found, body["amount"], day, **how, by=self.actor)
        return self.account(entry)


@extend_schema(tags=["fees"])
class OnePayment(ClubView):
    @operation(status=204)
    def delete(self, entry: int, payment: int) -> None:
        """Strike out a payment, or a prize that was marked as paid."""
        found = get_object_or_404(self.entry(entry).payments, pk=payment)
        services.remove_payment(purse_in_use(self.competition), found, by=self.actor)


@extend_schema(tags=["fees"])
class Paid(_AccountView):
    @operation(takes=PaidSerializer, gives=StatementSerializer)
    def put(self, body: Body, entry: int, night: date) -> Account:
        """Check the entry in, and record that it paid all it owes."""
        purse, found = purse_in_use(self.competition), self.entry(entry)
        services.tick_paid(purse, found, night, paid=body["paid"], by=self.actor)
        return self.account(entry)
