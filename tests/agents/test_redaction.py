import pytest

from agents.redaction import redact, redact_cards


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Use 4242424242424242 please", "Use [redacted] please"),
        ("4242-4242-4242-4242 12/28 cvv: 123", "[redacted] 12/28 cvv: [redacted]"),
        ("Amex 3782 822463 10005.", "Amex [redacted]."),
        ("four 4 2 4 2 4 2 4 2 4 2 4 2 4 2 4 2", "four [redacted]"),
        ("卡号4242424242424242。", "卡号[redacted]。"),
        ("it's " + "four two " * 8 + "okay", "it's [redacted] okay"),
        ("use " + "forty two " * 4 + "uh " + "forty two " * 4 + "thanks", "use [redacted] thanks"),
        ("four triple one, double one double one, 1111, one one one oh", "[redacted]"),
        ("the card number is four two four two", "the card number is [redacted]"),
        ("security code is one two three", "security code is [redacted]"),
    ],
)
def test_cards_are_taken_out(text, left):
    assert redact_cards(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "IBAN GB33 BUKB 2020 1555 5555 55",
        "account number: 12345678",
        "routing 011000015",
        "sort code 20-20-15",
        "Kontonummer 532013000",
    ],
)
def test_bank_accounts_are_taken_out_for_a_model(text):
    assert redact(text).endswith("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "We paid $12,345,678.90 on 2026-03-11.",
        "Invoices 4001 4002 4003 and 4004",
        "It left our account on 2026-03-09",
        "On our account: 2960623488",
        "Put on account 8400.00",
        "by card twenty eight hundred on the twenty seventh",
        "call me on four one five five five five oh one oh oh",
    ],
)
def test_amounts_dates_and_our_invoice_numbers_stay(text):
    assert redact(text, keep={"2960623488"}) == text
