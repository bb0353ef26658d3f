import pytest

from tests.intake.papers import AGREEMENT, cii, invoice_pdf, pdf, scan, ubl, with_attachment
from tests.intake.readers.files import read, refusal


def figures(content, **options):
    found = read(content, **options)
    money = f"{found.total.currency} {found.total.plain} {found.outstanding.plain}"
    return f"{found.number} {found.issued} {found.due} {money} {found.buyer}".strip()


PAGES = {
    "labels above their values": (
        """
        INVOICE
        BILL TO|SHIP TO
        Oak Dental|Oak Dental Annex
        INVOICE #|DATE|TOTAL DUE|DUE DATE
        1042|02/03/2026|$1,450.00|03/05/2026
        ACTIVITY|QTY|RATE|AMOUNT
        Cleaning|2|975.00|1,950.00
        ||SUBTOTAL|1,950.00
        ||TOTAL|1,950.00
        ||DEPOSIT|500.00
        ||BALANCE DUE|$1,450.00
        """,
        "1042 2026-02-03 2026-03-05 USD 1950.00 1450.00 Oak Dental",
    ),
    "British, with tax": (
        """
        TAX INVOICE||Invoice Date|Elm Joinery Ltd
        Customer: Oak Ltd||4 Feb 2026|VAT Number 123456789
        ||Invoice Number
        ||INV-0042
        ||Subtotal|1,000.00
        ||TOTAL VAT 20%|200.00
        ||TOTAL GBP|1,200.00
        ||Less Amount Paid|200.00
        ||AMOUNT DUE GBP|1,000.00
        Due Date: 6 Mar 2026
        """,
        "INV-0042 2026-02-04 2026-03-06 GBP 1200.00 1000.00 Oak Ltd",
    ),
    "terms, and no balance line": (
        """
        Invoice #A-17
        Date: January 15, 2026
        To: Ash Bakery
        Terms: Net 30
        Total|$2,400.00
        Deposit received (25%)|($600.00)
        Payment received 01/20/2026|-$300.00
        """,
        "A-17 2026-01-15 2026-02-14 USD 2400.00 1500.00 Ash Bakery",
    ),
    "a deposit taken off before the total": (
        """
        Invoice 88
        Invoice date: 2026-01-15|Payment due: 2026-01-29
        Subtotal|900.00
        Less deposit|-300.00
        Total|600.00 CAD
        """,
        "88 2026-01-15 2026-01-29 CAD 600.00 600.00",
    ),
    "a deposit still to come, and an earlier balance": (
        """
        Invoice No: 2026-014
        Issued 15 January 2026|Due on receipt
        Total|$900.00
        Deposit due|$300.00
        Previous balance|$250.00
        Amount due|$1,150.00
        """,
        "2026-014 2026-01-15 2026-01-15 USD 900.00 900.00",
    ),
    "German": (
        """
        Ulme GmbH · Hafenstr. 1 · 20457 Hamburg
        Eiche Bau GmbH||Kundennummer:|10023
        Marktplatz 4||Rechnungsnummer:|RE-2026/031
        80331 München||Rechnungsdatum:|03.02.2026
        Rechnung
        ||Summe netto|2.000,00 €
        ||zzgl. 19 % MwSt.|380,00 €
        ||Gesamtbetrag|2.380,00 €
        ||abzgl. Anzahlung|-1.000,00 €
        ||Restbetrag|1.380,00 €
        Zahlbar innerhalb von 14 Tagen ohne Abzug.
        """,
        "RE-2026/031 2026-02-03 2026-02-17 EUR 2380.00 1380.00 Eiche Bau GmbH",
    ),
    "French": (
        """
        FACTURE N° F2026-007
        Date de facture : 2 février 2026||Client :
        Date d'échéance : 04/03/2026||Chêne SARL
        ||Total HT|1 250,00 €
        ||Total TVA|250,00 €
        ||Total TTC|1 500,00 €
        ||Acompte versé|450,00 €
        ||Net à payer|1 050,00 €
        """,
        "F2026-007 2026-02-02 2026-03-04 EUR 1500.00 1050.00 Chêne SARL",
    ),
    "Spanish": (
        """
        FACTURA
        Nº de factura: 26/0113|Fecha: 5 de enero de 2026
        Cliente: Roble S.L.|Vencimiento: 04/02/2026
        Base imponible|IVA 21%|Total factura
        1.000,00|210,00|1.210,00 €
        Anticipo|210,00 €
        """,
        "26/0113 2026-01-05 2026-02-04 EUR 1210.00 1000.00 Roble S.L.",
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_printed_invoice(name):
    page, expected = PAGES[name]
    assert figures(pdf(page)) == expected


def test_an_invoice_with_terms_on_its_back_is_an_invoice():
    front, expected = PAGES["terms, and no balance line"]
    assert figures(pdf(front, AGREEMENT)) == expected


def test_a_contract_with_a_specimen_invoice_is_a_contract():
    assert read(pdf(AGREEMENT, PAGES["German"][0])).reading.terms


def test_an_ambiguous_date_follows_the_merchant_and_says_so():
    page = pdf("Invoice 5\nDate: 02/03/2026\nTotal: $10.00")
    assert str(read(page).issued) == "2026-02-03"
    assert figures(page, country="AU", currency="AUD") == "5 2026-03-02 None AUD 10.00 10.00"
    assert "ambiguous" in read(page).notes[0]


def test_xml_invoices():
    assert (
        figures(ubl(payable="100")) == "U-7 2026-02-01 2026-02-15 USD 119.00 100.00 Harbor Cafe LLC"
    )
    assert figures(cii()) == "FA-9 2026-02-01 2026-03-03 EUR 600.00 450.00 Café du Port"


def test_the_xml_inside_a_pdf_outranks_its_page():
    assert figures(with_attachment(invoice_pdf(), "factur-x.xml", cii())) == figures(cii())
    assert read(with_attachment(invoice_pdf(), "other.xml", b"<a/>")).number == "INV-1001"


@pytest.mark.parametrize(
    "content",
    [
        ubl("CreditNote"),
        ubl(total="-119.00", payable="-119.00"),
        cii("381"),
        pdf("CREDIT NOTE\nCredit note no. CN-4\nFor invoice no. 17\nTotal|$50.00"),
        pdf("Invoice 9\nTotal|-$50.00"),
        pdf("Invoice 9\nTotal|($50.00)"),
    ],
    ids=range(6),
)
def test_a_credit_note_is_marked_and_its_amounts_are_positive(content):
    found = read(content)
    assert found.is_credit_note
    assert found.total.minor > 0 < found.outstanding.minor
    assert found.number != "17"


def test_an_overpaid_invoice_has_nothing_outstanding():
    assert figures(ubl(payable="-5.00")).endswith("119.00 0.00 Harbor Cafe LLC")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (scan(), "a scan, with no text"),
        (pdf("Invoice 1\nTotal $5.00", encrypt="secret"), "encrypted with a password"),
        (invoice_pdf()[:400], "damaged"),
        (pdf(*["A page"] * 301), "301 pages"),
        (invoice_pdf() + bytes(21 * 1024**2), "20 MB"),
        (pdf("QUOTE\nWe will invoice you once the work is done.\nNo. 7\nTotal $5.00"), "neither"),
        (pdf("Statement\nInvoice 7|2026-01-01|5.00\nInvoice 8|6.00\nAmount due $11.00"), "neither"),
        (
            pdf("INVOICE\nNo. 7\nThank you very much for your continued custom this year"),
            "no total",
        ),
        (pdf("Invoice 7\nTotal|$5.00", "Invoice 8\nTotal|$9.00"), "several invoices"),
        (ubl()[:-30], "damaged"),
        (ubl(total="NaN"), "not an amount"),
        (ubl().replace(b"2026-02-01", b"2026-02-31"), "not a date"),
        (ubl().replace(b"?>", b'?><!DOCTYPE a [<!ENTITY e "e">]>'), "DTD"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(content, words):
    assert words in refusal(content)
