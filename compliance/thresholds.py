"""The policy's USD thresholds, as round figures in other currencies."""

from decimal import Decimal

from compliance.money import Money

# Orders of magnitude, not exchange rates: they choose a route and never convert a balance.
# A currency that is not listed uses the USD figure as it stands.
_UNITS_PER_DOLLAR = {
    "0.3": "BHD KWD OMR",
    "0.8": "CHF GBP JOD",
    "1.5": "AUD BGN CAD NZD SGD",
    "4": "AED ILS MYR PEN PLN QAR RON SAR TND",
    "5": "BRL",
    "7": "CNY DKK HKD",
    "10": "GHS MAD NOK SEK",
    "20": "CZK MXN ZAR",
    "30": "THB TWD",
    "50": "DOP EGP PHP TRY UAH UYU",
    "100": "BDT INR ISK KES RSD RUB",
    "150": "JPY",
    "300": "HUF LKR PKR",
    "500": "CRC KZT XAF XOF",
    "1000": "ARS CLP",
    "1500": "IQD KRW NGN RWF",
    "4000": "COP TZS UGX",
    "7000": "PYG",
    "15000": "IDR",
    "25000": "VND",
}
_SCALE = {
    code: Decimal(units) for units, codes in _UNITS_PER_DOLLAR.items() for code in codes.split()
}


def threshold(dollars: Decimal, currency: str) -> Money:
    return Money.rounded(dollars * _SCALE.get(currency, 1), currency)
