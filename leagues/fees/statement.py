"""The season's statement: the same tables, as a workbook or a PDF."""

from collections.abc import Sequence
from decimal import Decimal

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from leagues.core.spreadsheets import Cell, Format, Sheet, to_xlsx
from leagues.core.tonight import day_name, tonights_date
from leagues.fees.queries import treasurers_sheet
from leagues.models import Payment, Purse

CONTENT_TYPES = {"pdf": "application/pdf", "xlsx": Format.XLSX.content_type}


def statement_file(purse: Purse, file_format: str) -> HttpResponse:
    if file_format not in CONTENT_TYPES:
        raise Http404
    competition, sheet = purse.competition, treasurers_sheet(purse)
    title, today = f"{competition.club}: {competition}", tonights_date(competition.club)
    balance = sheet.balance()
    tables = [
        _table("Balance", "item amount", [row[:2] for row in balance]),
        _totalled(
            "Income and expenses",
            "date for in out",
            [(e.date, str(e), max(e.amount, 0), max(-e.amount, 0)) for e in sheet.lines],
        ),
        _totalled(
            "Prizes",
            "name prize won paid to_pay overpaid",
            [
                (e.entry.name, e.reason, e.amount, e.paid, max(e.to_pay, 0), max(-e.to_pay, 0))
                for e in sheet.payouts
            ],
        ),
        _totalled(
            "Fees and dues",
            "name owes paid due",
            [(e.entry.name, e.owes, e.paid, e.due) for e in sheet.accounts],
        ),
        _totalled(
            "Dues by player",
            "player owes paid due",
            [(e.player.name, e.owes, e.paid, e.due) for own in sheet.accounts for e in own.dues],
        ),
    ]
    if file_format == "pdf":
        # ReportLab is slow to import, and only this needs it.
        from leagues.fees.statement_pdf import statement_pdf

        totals = {"Total", *(label for label, _, is_total in balance if is_total)}
        heading = f"Treasurer's statement, {day_name(today)}"
        content = statement_pdf(title, heading, tables, totals, purse.symbol)
    else:
        about = Sheet("About", ("statement_of", "date", "currency"), [(title, today, purse.symbol)])
        content = to_xlsx(*tables, _payments(purse), about)
    filename = f"{competition.slug}-statement.{file_format}"
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    headers = {"Content-Disposition": disposition, "Cache-Control": "private, no-store"}
    return HttpResponse(content, content_type=CONTENT_TYPES[file_format], headers=headers)


def _payments(purse: Purse) -> Sheet:
    payments = Payment.objects.filter(entry__competition=purse.competition)
    rows = [
        (e.date, e.entry.name, e.reason or (f"Dues of {e.player}" if e.player else "Fees"))
        + ((e.amount, 0) if e.waived else (0, e.amount))
        for e in payments.select_related("entry", "player")
    ]
    return _totalled("Payments", "date name for waived amount", rows)


def _totalled(title: str, columns: str, rows: Sequence[Sequence[Cell]]) -> Sheet:
    sums = [sum(cells) if isinstance(cells[0], int) else None for cells in zip(*rows, strict=True)]
    return _table(title, columns, [*rows, ["Total", *sums[1:]]] if rows else [])


def _table(title: str, columns: str, rows: Sequence[Sequence[Cell]]) -> Sheet:
    """Every whole number is a sum in cents."""
    cells = [[Decimal(c).scaleb(-2) if isinstance(c, int) else c for c in row] for row in rows]
    return Sheet(title, columns.split(), cells)
