"""The treasurer's pages for income, expenses, prizes and the statement."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from leagues.core.access import locks_for_itself, organiser_button, organiser_page
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, done, submit
from leagues.fees import books
from leagues.fees.forms import CarryOverForm, CashLineForm, NamedPrizeForm, PayPrizeForm
from leagues.fees.queries import purse_in_use, treasurers_sheet
from leagues.fees.statement import statement_file
from leagues.models import Competition, NamedPrize
from scoring.engine import Refusal


@organiser_page
def cash_line(request: HttpRequest, competition: Competition) -> HttpResponse:
    purse, back = purse_in_use(competition), competition.url("fees")
    form = CashLineForm(request.POST or None, initial={"day": tonights_date(competition.club)})
    if line := submit(form, lambda _: books.add_cash_line(purse, **form.line(), by=actor(request))):
        return done(request, back, f"Recorded: {line.result}.")
    return ask(request, competition, "An expense or income", form=form, verb="Record it", back=back)


@organiser_button
@locks_for_itself
def strike_line(request: HttpRequest, competition: Competition, line: int) -> HttpResponse:
    found = get_object_or_404(purse_in_use(competition).cash_lines, pk=line)
    books.remove_cash_line(found, by=actor(request))
    both = ", in both competitions" if found.transfer else ""
    return done(request, competition.url("fees"), f"Struck out{both}: {found}.")


@organiser_page
@locks_for_itself
def carry_over(request: HttpRequest, competition: Competition) -> HttpResponse:
    sheet, back = treasurers_sheet(purse_in_use(competition)), competition.url("fees")
    form = CarryOverForm(
        request.POST or None, competition=competition, left=sheet.left, pot=sheet.rolling_pot
    )
    if submit(form, lambda data: books.carry_over(competition, **data, by=actor(request))):
        return done(request, back, f"Carried over to {form.cleaned_data['into']}.")
    question, detail = "Carry money over", "It leaves these books, and opens the next season's."
    return ask(request, competition, question, detail, form=form, verb="Carry it over", back=back)


@organiser_page
def named_prize(request: HttpRequest, competition: Competition, prize: int = 0) -> HttpResponse:
    purse = purse_in_use(competition)
    found = get_object_or_404(purse.named_prizes, pk=prize) if prize else NamedPrize(purse=purse)
    return _save_prize(request, found, str(found) if prize else "Add a prize")


@organiser_page
def pot_won(request: HttpRequest, competition: Competition) -> HttpResponse:
    today = tonights_date(competition.club)
    win = NamedPrize(purse=purse_in_use(competition), kind=NamedPrize.Kind.POT, date=today)
    return _save_prize(request, win, "Who won the rolling pot?")


@organiser_button
def remove_prize(request: HttpRequest, competition: Competition, prize: int) -> HttpResponse:
    found = get_object_or_404(purse_in_use(competition).named_prizes, pk=prize)
    books.remove_named_prize(found, by=actor(request))
    return done(request, competition.url("fees"), f"Removed the prize “{found}”.")


@organiser_button
def pay_prize(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, form = get_object_or_404(competition.entries, number=entry), PayPrizeForm(request.POST)
    if not form.is_valid():
        raise Refusal("That named no prize. Reload the page and try again.")
    paid = books.pay_prize(purse_in_use(competition), found, **form.cleaned_data, by=actor(request))
    return done(request, f"{competition.url('fees')}#prizes", f"Settled {paid.reason}: {found}.")


@organiser_page
def statement(request: HttpRequest, competition: Competition, file_format: str) -> HttpResponse:
    return statement_file(purse_in_use(competition), file_format)


def _save_prize(request: HttpRequest, prize: NamedPrize, question: str) -> HttpResponse:
    competition, form = prize.purse.competition, NamedPrizeForm(request.POST or None, prize=prize)
    back = competition.url("fees")
    if submit(form, lambda data: books.save_named_prize(prize, **data, by=actor(request))):
        return done(request, back, f"Saved the prize “{prize}”.")
    return ask(request, competition, question, form=form, verb="Save", back=back)
