"""Works every figure of the e-invoices out again. The official rules let cents slip."""

import math
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from books import Json, expect
from einvoice import EInvoice, Rate

CREDITS = ("credit_note", "cancellation")


def cents(amount: Decimal, times: Decimal | int = 1, per: Decimal | int = 1) -> Decimal:
    """Rounded once, with halves away from zero."""
    exact = Fraction(amount) * Fraction(times) / Fraction(per) * 100
    whole = math.floor(abs(exact) + Fraction(1, 2))
    return Decimal(whole if exact > 0 else -whole).scaleb(-2)


def sign(invoice: EInvoice) -> int:
    """A 384 states as negative what the command states as positive."""
    return -1 if invoice.type_code == "384" else 1


def judge_arithmetic(documents: Iterable[tuple[Json, EInvoice, EInvoice]]) -> None:
    """Takes the command's JSON, the UBL and the CII of each document, in the order of issue."""
    credited: dict[tuple[str, Rate], Decimal] = defaultdict(Decimal)
    for document, ubl, cii in documents:
        expect(cii, ubl, f"{ubl.number}, CII against UBL")
        judge_sums(ubl)
        judge_vat(ubl, document, credited)
        judge_against_command(ubl, document)


def judge_sums(it: EInvoice) -> None:
    nets: dict[Rate, Decimal] = defaultdict(Decimal)
    for n, line in enumerate(it.lines, 1):
        expect(line.net, cents(line.quantity, line.price, line.base), f"{it.number}, line {n}")
        nets[line.rate] += line.net
    shares = sorted((share.rate, share.net) for share in it.shares)
    expect(shares, sorted(nets.items()), f"{it.number}, net by rate")
    net, tax = sum(nets.values()), sum(share.tax for share in it.shares)
    totals = (it.sum_of_lines, it.net, it.tax[it.currency], it.gross, it.due)
    expect(totals, (net, net, tax, net + tax, net + tax), f"{it.number}, totals")


def judge_vat(it: EInvoice, document: Json, credited: dict[tuple[str, Rate], Decimal]) -> None:
    """A credit's VAT is that of all its invoice's credits so far, less that of the earlier ones."""
    in_euros, per_euro = Decimal(0), Decimal(document["per_euro"] or 1)
    for share in it.shares:
        before = credited[it.corrects, share.rate] if it.corrects else Decimal(0)
        after = before + share.net
        if it.corrects:
            credited[it.corrects, share.rate] = after
        vat_before, vat_after = (cents(net, share.rate[1], 100) for net in (before, after))
        expect(share.tax, vat_after - vat_before, f"{it.number}, VAT at {share.rate[1]} %")
        in_euros += cents(vat_after, per=per_euro) - cents(vat_before, per=per_euro)
    expect(sign(it) * Decimal(document["tax_in_euros"]), in_euros, f"{it.number}, tax_in_euros")
    # Rule R055 forbids stating it where rounding has changed the sign.
    stated = in_euros if (in_euros < 0) == (it.tax[it.currency] < 0) else None
    expect(it.tax.get("EUR"), stated, f"{it.number}, VAT in euros")


def judge_against_command(it: EInvoice, document: Json) -> None:
    found = {
        "number": it.number,
        "issued_on": it.issued_on,
        "corrects": it.corrects,
        "currency": it.currency,
        "customer_name": it.buyer,
    }
    expected = document | {"issued_on": document["issued_on"].replace("-", "")}
    expect(found, {key: expected[key] for key in found}, it.number)
    expect(it.type_code in ("381", "384"), document["kind"] in CREDITS, f"{it.number}, is a credit")

    amounts = [it.net, it.tax[it.currency], it.gross]
    amounts += [figure for line in it.lines for figure in (line.quantity, line.net)]
    stated = [document[key] for key in ("net", "tax", "gross")]
    stated += [line[key] for line in document["lines"] for key in ("quantity", "net")]
    signed = [sign(it) * Decimal(text) for text in stated]
    expect(amounts, signed, f"{it.number}, amounts against the command's")
