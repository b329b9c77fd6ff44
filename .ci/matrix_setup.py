"""A company with customers for every tax case and price model."""

import itertools
import random
import tomllib
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from books import Json
from examples import EXAMPLE

LOGO = EXAMPLE.parent.parent / "src-tauri/icons/icon.png"
FIRST_DAY, LAST_DAY = date(2026, 8, 1), date(2026, 8, 31)
PER_EURO = {"USD": "1.1634", "CHF": "0.9371", "SEK": "11.1610"}

GERMAN = [
    {"name": "Müller & Söhne <Logistik> GmbH", "country": "DE"},
    {"name": "Amt für Statistik", "country": "DE", "leitweg_id": "04011000-1234512345-06"},
    {"name": 'Книжный клуб "Чайка" e. V.', "country": "DE", "buyer_reference": "K-17"},
]
BUYERS: dict[str, list[Json]] = {
    "19 %": GERMAN,
    "7 %": GERMAN,
    "19 % and 7 %": GERMAN,
    "reverse charge": [
        {"name": "Alpen Daten GmbH", "country": "AT", "vat_id": "ATU99999993"},
        {"name": "Δίκτυα Αιγαίου ΕΠΕ", "country": "GR", "vat_id": "EL123456783"},
    ],
    "outside the EU": [
        {"name": "Harbor Metrics, Inc.", "country": "US"},
        {"name": "Дніпро Дані", "country": "UA"},
    ],
    "OSS": [
        {"name": "Ελένη Παπαδοπούλου", "country": "GR", "business": False},
        {"name": "Йордан Щерев", "country": "BG", "business": False},
        {"name": "Päivi Hämäläinen", "country": "FI", "business": False},
        {"name": "Łucja Żółć", "country": "PL", "business": False},
    ],
    "§ 19": GERMAN,
}
MODELS = ["standard", "graduated", "volume", "package", "percentage"]
TERMS = [
    "list price",
    "floor",
    "cap",
    "minimum",
    "percent off",
    "amount off",
    "part month",
    "change of plan",
    "tiny price",
]
CUSTOMERS_PER_CELL = 3


@dataclass(frozen=True)
class Customer:
    id: str
    tax_case: str
    model: str
    terms: str

    @property
    def has_both_rates(self) -> bool:
        return self.tax_case == "19 % and 7 %"

    @property
    def metric(self) -> str:
        return "titles" if self.tax_case == "7 %" or self.has_both_rates else "calls"

    @property
    def scale(self) -> int:
        """Its quantities are so many times larger, and its prices smaller."""
        return 10_000 if self.terms == "tiny price" else 1

    def dice(self, purpose: str) -> random.Random:
        return random.Random(f"{self.id} {purpose}")


def customers() -> list[Customer]:
    cells = itertools.product(BUYERS, MODELS, range(CUSTOMERS_PER_CELL))
    terms = itertools.cycle(TERMS)
    return [Customer(f"c{n}", case, model, next(terms)) for n, (case, model, _) in enumerate(cells)]


def setup(vat_scheme: str, chart: str, customers: list[Customer]) -> Json:
    example = tomllib.loads((EXAMPLE / "setup.toml").read_text(encoding="utf-8"))
    seller = {"vat_scheme": vat_scheme, "creditor_id": "DE98ZZZ09999999999", "logo": str(LOGO)}
    metrics = [
        {"code": "calls", "name": "Aufrufe", "name_en": "Calls", "vat": "standard"},
        {"code": "titles", "name": "Fachartikel", "name_en": "Articles", "vat": "reduced"},
    ]
    return {
        "seller": example["seller"] | seller,
        "datev": example["datev"] | {"chart": chart},
        "exchange_rate": [
            {"month": "2026-08", "currency": currency, "per_euro": rate}
            for currency, rate in PER_EURO.items()
        ],
        "metric": [metric | {"aggregation": "sum"} for metric in metrics],
        "plan": [plan(it, name) for it in customers for name in plan_names(it)],
        "customer": [buyer(it) for it in customers],
        "contract": [contract(it) for it in customers],
    }


def plan_names(customer: Customer) -> list[str]:
    second = [f"{customer.id}-new"] if customer.terms == "change of plan" else []
    return [customer.id, *second]


def plan(customer: Customer, code: str) -> Json:
    dice = customer.dice(code)
    first, second = {
        "7 %": ("reduced", "reduced"),
        "19 % and 7 %": ("standard", "reduced"),
    }.get(customer.tax_case, ("standard", "standard"))
    fees = [
        ("platform", "Plattform", "month", "arrears", first),
        ("support", "Betreuung", "month", "advance", first),
        ("archive", "Archiv", dice.choice(["month", "quarter", "year"]), "advance", second),
    ]
    prices = [price(customer, dice)]
    if customer.has_both_rates:
        prices.append(price(customer, dice) | {"metric": "calls"})
    return {
        "code": code,
        "name": f"Tarif {code}",
        "fee": [
            dict(zip(("code", "name", "every", "billed", "vat"), fee, strict=True))
            | {"amount": str(Decimal(dice.randint(5_000, 40_000)).scaleb(-2))}
            for fee in fees
        ],
        "price": prices,
    } | ({"minimum": "1999.99"} if customer.terms == "minimum" else {})


def price(customer: Customer, dice: random.Random) -> Json:
    def unit_price() -> str:
        return f"{Decimal(dice.randint(150, 499)).scaleb(-4) / customer.scale:f}"

    tiers = [
        {"up_to": str(1_000 * customer.scale), "unit_price": unit_price(), "flat_fee": "4.99"},
        {"up_to": str(4_000 * customer.scale), "unit_price": unit_price()},
        {"unit_price": unit_price(), "flat_fee": "12.50"},
    ]
    keys = {
        "standard": {"unit_price": unit_price()},
        "graduated": {"tiers": tiers},
        "volume": {"tiers": tiers},
        "package": {"size": str(250 * customer.scale), "price": "7.35", "free_units": "100"},
        "percentage": {
            "percent": f"{Decimal(unit_price()) * 100:f}",
            "fee_per_event": "0.30",
            "free_events": 1,
        },
    }[customer.model]
    bounds = {"floor": {"minimum": "777.77"}, "cap": {"maximum": "41.15"}}.get(customer.terms, {})
    return {"metric": customer.metric, "model": customer.model} | keys | bounds


def buyer(customer: Customer) -> Json:
    dice = customer.dice("buyer")
    currency = dice.choice(["EUR", "EUR", "EUR", *PER_EURO])
    debit = {"direct_debit": {"mandate": f"M-{customer.id}", "iban": "DE89370400440532013000"}}
    return {
        "id": customer.id,
        "street": "Ringstraße 5",
        "postcode": "50667",
        "city": "Neustadt",
        "email": f"{customer.id}@kunde.example",
        "currency": currency,
        "language": dice.choice(["de", "en"]),
        "correction_code": dice.choice([381, 384]),
        **dice.choice(BUYERS[customer.tax_case]),
        **(debit if currency == "EUR" and dice.random() < 0.5 else {}),
    }


def contract(customer: Customer) -> Json:
    starts = [date(2026, 8, 9) if customer.terms == "part month" else FIRST_DAY, date(2026, 8, 18)]
    discounts = {
        "percent off": [{"percent": "12.5", "first_day": date(2026, 8, 5), "last_day": LAST_DAY}],
        "amount off": [{"amount": "33.33", "first_day": FIRST_DAY, "last_day": LAST_DAY}],
    }
    return {
        "id": customer.id,
        "customer": customer.id,
        "versions": [
            {"first_day": day, "plan": name}
            for day, name in zip(starts, plan_names(customer), strict=False)
        ],
        "last_day": LAST_DAY,
        "order_number": f"PO-{customer.id}",
        "discount": discounts.get(customer.terms, []),
    }
