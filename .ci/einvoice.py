"""Reads an XRechnung in either syntax, with exact numbers."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

# A VAT category and its percentage.
Rate = tuple[str, Decimal]


@dataclass(frozen=True)
class Line:
    name: str
    quantity: Decimal
    price: Decimal
    base: Decimal
    net: Decimal
    rate: Rate


@dataclass(frozen=True)
class Share:
    rate: Rate
    net: Decimal
    tax: Decimal


@dataclass(frozen=True)
class EInvoice:
    number: str
    type_code: str
    issued_on: str
    corrects: str | None
    currency: str
    buyer: str
    buyer_country: str
    buyer_reference: str
    payment_means: str
    lines: list[Line]
    shares: list[Share]
    sum_of_lines: Decimal
    net: Decimal
    # In its own currency and, if that is another, in euros.
    tax: dict[str, Decimal]
    gross: Decimal
    due: Decimal


@dataclass(frozen=True)
class Node:
    element: ElementTree.Element

    def all(self, path: str) -> list["Node"]:
        steps = (f"{{*}}{step}" for step in path.split("/"))
        return [Node(found) for found in self.element.findall("/".join(steps))]

    def one(self, path: str) -> "Node":
        (node,) = self.all(path)
        return node

    def text(self, path: str) -> str:
        return self.one(path).element.text or ""

    def optional(self, path: str) -> str | None:
        return self.text(path) if self.all(path) else None

    def number(self, path: str, default: int | None = None) -> Decimal:
        return Decimal(self.text(path) if default is None or self.all(path) else default)

    def by_currency(self, path: str) -> dict[str, Decimal]:
        amounts = (node.element for node in self.all(path))
        return {it.attrib["currencyID"]: Decimal(it.text or "") for it in amounts}


def read_ubl(file: Path) -> EInvoice:
    root = Node(ElementTree.parse(file).getroot())
    kind = root.element.tag.rpartition("}")[2]
    quantity = {"Invoice": "InvoicedQuantity", "CreditNote": "CreditedQuantity"}[kind]
    buyer, totals = root.one("AccountingCustomerParty/Party"), root.one("LegalMonetaryTotal")

    def rate(category: Node) -> Rate:
        return category.text("ID"), category.number("Percent", 0)

    return EInvoice(
        number=root.text("ID"),
        type_code=root.text(f"{kind}TypeCode"),
        issued_on=root.text("IssueDate").replace("-", ""),
        corrects=root.optional("BillingReference/InvoiceDocumentReference/ID"),
        currency=root.text("DocumentCurrencyCode"),
        buyer=buyer.text("PartyLegalEntity/RegistrationName"),
        buyer_country=buyer.text("PostalAddress/Country/IdentificationCode"),
        buyer_reference=root.text("BuyerReference"),
        payment_means=root.text("PaymentMeans/PaymentMeansCode"),
        lines=[
            Line(
                name=it.text("Item/Name"),
                quantity=it.number(quantity),
                price=it.number("Price/PriceAmount"),
                base=it.number("Price/BaseQuantity", 1),
                net=it.number("LineExtensionAmount"),
                rate=rate(it.one("Item/ClassifiedTaxCategory")),
            )
            for it in root.all(f"{kind}Line")
        ],
        shares=[
            Share(rate(it.one("TaxCategory")), it.number("TaxableAmount"), it.number("TaxAmount"))
            for it in root.all("TaxTotal/TaxSubtotal")
        ],
        sum_of_lines=totals.number("LineExtensionAmount"),
        net=totals.number("TaxExclusiveAmount"),
        tax=root.by_currency("TaxTotal/TaxAmount"),
        gross=totals.number("TaxInclusiveAmount"),
        due=totals.number("PayableAmount"),
    )


def read_cii(file: Path) -> EInvoice:
    root = Node(ElementTree.parse(file).getroot())
    head, trade = root.one("ExchangedDocument"), root.one("SupplyChainTradeTransaction")
    agreement = trade.one("ApplicableHeaderTradeAgreement")
    settlement = trade.one("ApplicableHeaderTradeSettlement")
    totals = settlement.one("SpecifiedTradeSettlementHeaderMonetarySummation")

    def rate(tax: Node) -> Rate:
        return tax.text("CategoryCode"), tax.number("RateApplicablePercent", 0)

    def line(item: Node) -> Line:
        price = item.one("SpecifiedLineTradeAgreement/NetPriceProductTradePrice")
        settled = item.one("SpecifiedLineTradeSettlement")
        return Line(
            name=item.text("SpecifiedTradeProduct/Name"),
            quantity=item.number("SpecifiedLineTradeDelivery/BilledQuantity"),
            price=price.number("ChargeAmount"),
            base=price.number("BasisQuantity", 1),
            net=settled.number("SpecifiedTradeSettlementLineMonetarySummation/LineTotalAmount"),
            rate=rate(settled.one("ApplicableTradeTax")),
        )

    return EInvoice(
        number=head.text("ID"),
        type_code=head.text("TypeCode"),
        issued_on=head.text("IssueDateTime/DateTimeString"),
        corrects=settlement.optional("InvoiceReferencedDocument/IssuerAssignedID"),
        currency=settlement.text("InvoiceCurrencyCode"),
        buyer=agreement.text("BuyerTradeParty/Name"),
        buyer_country=agreement.text("BuyerTradeParty/PostalTradeAddress/CountryID"),
        buyer_reference=agreement.text("BuyerReference"),
        payment_means=settlement.text("SpecifiedTradeSettlementPaymentMeans/TypeCode"),
        lines=[line(it) for it in trade.all("IncludedSupplyChainTradeLineItem")],
        shares=[
            Share(rate(it), it.number("BasisAmount"), it.number("CalculatedAmount"))
            for it in settlement.all("ApplicableTradeTax")
        ],
        sum_of_lines=totals.number("LineTotalAmount"),
        net=totals.number("TaxBasisTotalAmount"),
        tax=totals.by_currency("TaxTotalAmount"),
        gross=totals.number("GrandTotalAmount"),
        due=totals.number("DuePayableAmount"),
    )
