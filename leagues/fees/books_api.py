"""Income, expenses, prizes and the statement. Sums are in cents, and only organisers see them."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from leagues.core.access import locks_for_itself
from leagues.core.api import Body, ClubView, FileView, operation
from leagues.core.tonight import tonights_date
from leagues.fees import books
from leagues.fees.accounts_api import PrizePaymentSerializer
from leagues.fees.api import CashLineSerializer, NamedPrizeSerializer
from leagues.fees.money import MAX_CENTS
from leagues.fees.queries import purse_in_use
from leagues.fees.statement import CONTENT_TYPES, statement_file
from leagues.models import CashLine, NamedPrize, Payment
from scoring.engine import Refusal


class PayPrizeSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(help_text="The payout's.")
    amount = serializers.IntegerField(
        min_value=-MAX_CENTS, max_value=MAX_CENTS, help_text="Its `to_pay`. Any other is refused."
    )


class CarryOverSerializer(serializers.Serializer[Any]):
    into = serializers.SlugField(help_text="Another of the club's competitions, with fees on.")
    amount = serializers.IntegerField(min_value=0, max_value=MAX_CENTS, help_text="Up to `left`.")
    with_pot = serializers.BooleanField(default=False, help_text="The rolling pot goes too.")


@extend_schema(tags=["fees"])
class CashLines(ClubView):
    @operation(takes=CashLineSerializer, gives=CashLineSerializer, status=201)
    def post(self, body: Body) -> CashLine:
        """Record an expense, or income that is not a fee."""
        day = body.pop("date", None) or tonights_date(self.club)
        return books.add_cash_line(purse_in_use(self.competition), **body, day=day, by=self.actor)


@extend_schema(tags=["fees"])
@locks_for_itself
class OneCashLine(ClubView):
    @operation(status=204)
    def delete(self, line: int) -> None:
        """Strike it out. A carry-over goes from both competitions."""
        found = get_object_or_404(purse_in_use(self.competition).cash_lines, pk=line)
        books.remove_cash_line(found, by=self.actor)


@extend_schema(tags=["fees"])
@locks_for_itself
class CarryOver(ClubView):
    @operation(takes=CarryOverSerializer, status=204)
    def post(self, body: Body) -> None:
        """Move money that is left to another competition's books."""
        if not (into := self.club.competitions.filter(slug=body.pop("into")).first()):
            raise Refusal("Choose another of the club's competitions.")
        books.carry_over(self.competition, into, **body, by=self.actor)


class _PrizeView(ClubView):
    def save(self, prize: NamedPrize, body: Body) -> NamedPrize:
        if "winner" in body:
            number = body["winner"]["number"]
            body["winner"] = number and self.numbered([number])[0]
        return books.save_named_prize(prize, **body, by=self.actor)

    def prize(self, prize: int) -> NamedPrize:
        return get_object_or_404(purse_in_use(self.competition).named_prizes, pk=prize)


@extend_schema(tags=["fees"])
class NamedPrizes(_PrizeView):
    @extend_schema(operation_id="create_named_prize")
    @operation(takes=NamedPrizeSerializer, gives=NamedPrizeSerializer, status=201)
    def post(self, body: Body) -> NamedPrize:
        """Add a named prize or, with `won_by` "pot", say who won the rolling pot."""
        return self.save(NamedPrize(purse=purse_in_use(self.competition)), body)


@extend_schema(tags=["fees"])
class OneNamedPrize(_PrizeView):
    @operation(takes=NamedPrizeSerializer, gives=NamedPrizeSerializer)
    def patch(self, body: Body, prize: int) -> NamedPrize:
        """Change it, or give it to someone."""
        return self.save(self.prize(prize), body)

    @operation(status=204)
    def delete(self, prize: int) -> None:
        """Remove it. Anything that was paid for it shows as overpaid."""
        books.remove_named_prize(self.prize(prize), by=self.actor)


@extend_schema(tags=["fees"])
class PrizePayments(ClubView):
    @extend_schema(operation_id="pay_prize")
    @operation(takes=PayPrizeSerializer, gives=PrizePaymentSerializer, status=201)
    def post(self, body: Body, entry: int) -> Payment:
        """Mark a prize as paid, or what was overpaid as handed back."""
        purse = purse_in_use(self.competition)
        return books.pay_prize(purse, self.entry(entry), **body, by=self.actor)


@extend_schema(tags=["fees"])
class StatementFile(FileView):
    @extend_schema(
        operation_id="statement_file",
        parameters=[OpenApiParameter("file_format", str, "path", enum=list(CONTENT_TYPES))],
        responses={(200, kind): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()},
    )
    def get(self, request: Request, file_format: str, **address: str) -> HttpResponse:
        """The season's statement. Only for organisers."""
        self.require_organiser()
        return statement_file(purse_in_use(self.competition), file_format)
