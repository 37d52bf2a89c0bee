"""The treasurer's pages. Only organisers see them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leagues.core.access import go_back, organiser_button, organiser_page
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, done, render_page, submit
from leagues.fees import services as fees
from leagues.fees.forms import FeesForm, OwnFeeForm, PaymentForm, TickForm
from leagues.fees.queries import account_of, purse_in_use, purse_of, treasurers_sheet
from leagues.fees.rates import Kind, Rates
from leagues.models import Competition, OwnFee, Purse
from scoring.engine import Refusal


@organiser_page
def sheet(request: HttpRequest, competition: Competition) -> HttpResponse:
    purse = purse_of(competition)
    if purse is None:
        return render_page(request, competition, "fees/off")
    today, figures = tonights_date(competition.club), treasurers_sheet(purse)
    context = {
        "unsettled": [payout for payout in figures.payouts if payout.to_pay],
        "settled": [payout for payout in figures.payouts if not payout.to_pay],
        "named_prizes": purse.named_prizes.select_related("winner"),
        "has_pot": figures.rolling_pot or Rates(purse).has(Kind.POT),
    }
    return render_page(
        request, competition, "fees/sheet", today=today, purse=purse, sheet=figures, **context
    )


@organiser_page
def settings(request: HttpRequest, competition: Competition) -> HttpResponse:
    purse = Purse.objects.filter(competition=competition).first()
    form = FeesForm(request.POST or None, purse=purse)
    if submit(form, lambda _: fees.set_fees(competition, by=actor(request), **form.fees())):
        # The log's sentence has the date, and play may have begun since the page named one.
        return done(request, competition.url("fees"), str(competition.changes.first()))
    return render_page(request, competition, "fees/settings", purse=purse, form=form)


@organiser_button
def turn_off(request: HttpRequest, competition: Competition) -> HttpResponse:
    fees.turn_fees_off(purse_in_use(competition), by=actor(request))
    message = "Fees are off. Turn them on again to see the records."
    return done(request, competition.url("fees"), message)


@organiser_page
def account(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    purse, found = purse_in_use(competition), get_object_or_404(competition.entries, number=entry)
    own = account_of(purse, found)
    form = PaymentForm(request.POST or None, account=own, today=tonights_date(competition.club))
    if submit(form, lambda data: fees.record_payment(purse, found, by=actor(request), **data)):
        return redirect(request.path)
    return render_page(request, competition, "fees/account", purse=purse, account=own, form=form)


@organiser_page
def own_fee(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    purse, found = purse_in_use(competition), get_object_or_404(competition.entries, number=entry)
    initial = OwnFee.objects.filter(entry=found).values("amount").first()
    form = OwnFeeForm(request.POST or None, initial=dict(initial or {}))
    question, back = f"A different fee for {found}", competition.url("fee-account", entry)
    if submit(form, lambda data: fees.set_own_fee(purse, found, by=actor(request), **data)):
        return redirect(back)
    return ask(request, competition, question, form=form, verb="Save", back=back)


@organiser_button
def strike_out(
    request: HttpRequest, competition: Competition, entry: int, payment: int
) -> HttpResponse:
    payments = get_object_or_404(competition.entries, number=entry).payments
    found = get_object_or_404(payments, pk=payment)
    fees.remove_payment(purse_in_use(competition), found, by=actor(request))
    return redirect(competition.url("fee-account", entry))


@organiser_button
def tick(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, form = get_object_or_404(competition.entries, number=entry), TickForm(request.GET)
    if not form.is_valid():
        raise Refusal("That tick named no night. Reload the page and tick again.")
    fees.tick_paid(purse_in_use(competition), found, by=actor(request), **form.cleaned_data)
    return go_back(request, competition.url("manage"))
