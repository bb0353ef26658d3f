from datetime import date

import pytest

from intake.readers.values import Statement
from tests.intake.readers.files import credited, read, refusal, statement, xlsx

DESCRIBED = {
    "signed": "Date,Description,Amount\n02/14/2026,ELM INV-7,1200.50\n02/15/2026,RENT,-9.00\n",
    "paid in": """
        Date,Type,Description,Paid out,Paid in,Balance
        13 Feb 2026,,Balance brought forward,,100.00,100.00
        14 Feb 2026,BGC,ELM INV-7,,"1,200.50","1,300.50"
        15 Feb 2026,DD,RENT,9.00,,"1,291.50"
        ,,Totals,9.00,"1,200.50",
        """,
    "suffix": "Date,Details,Amount\n2026-02-14,ELM INV-7,1200.50 CR\n2026-02-15,RENT,9.00 DR\n",
    "credits marked": "Date,Details,Amount\n2026-02-14,ELM INV-7,1200.50CR\n2026-02-15,RENT,9.00\n",
    "indicator": "Date,Memo,Amount,Dr/Cr\n2026-02-14,ELM INV-7,1200.5,CR\n2026-02-15,RENT,9,DR\n",
    "type": """
        Date,Description,Type,Amount
        2026-02-14,ELM INV-7,ACH credit,1200.50
        2026-02-15,RENT,Withdrawal,9.00
        """,
    "by balance": """
        Date,Description,Amount,Balance
        2026-02-15,RENT,9.00,1291.50
        2026-02-14,ELM INV-7,1200.50,1300.50
        2026-02-13,FEE,0.00,100.00
        """,
    "trailing comma": """
        Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #
        DEBIT,02/15/2026,RENT,-9.00,ACH_DEBIT,1291.50,,
        CREDIT,02/14/2026,ELM INV-7,1200.50,ACH_CREDIT,1300.50,,
        """,
    "summary above": """
        Description,,Summary Amt.
        Beginning balance as of 02/01/2026,,"100.00"
        Total credits,,"1,200.50"

        Date,Description,Amount,Running Bal.
        02/01/2026,Beginning balance as of 02/01/2026,,"100.00"
        02/14/2026,ELM INV-7,"1,200.50","1,300.50"
        """,
    "pending": """
        Date,Status,Description,Debit,Credit
        2026-02-15,Pending,OAK,,5.00
        2026-02-14,Posted,ELM INV-7,,1200.50
        """,
    "no header": '"02/14/2026","1200.50","*","","ELM INV-7"\n"02/15/2026","-9.00","*","","RENT"\n',
    "no header, two sides": "02/14/2026,ELM INV-7,,1200.50,1300.50\n02/15/2026,X,9.00,,1291.50\n",
    "french": "Date;Libellé;Débit;Crédit\n14/02/2026;ELM INV-7;;1 200,50\n15/02/2026;X;-9,00;\n",
    "spanish": "Fecha;F. Valor;Concepto;Importe\n14/02/2026;15/02/2026;ELM INV-7;1.200,50\n",
    "split text": "Date,Description 1,Description 2,USD$\n2/14/2026,ELM,INV-7,1200.50\n",
}
NAMED = {
    "german": """
        Konto:;DE02120300000000202051

        Buchungstag;Wertstellung;Auftraggeber/Empfänger;Verwendungszweck;Betrag (€);Info
        14.02.26;15.02.26;Elm;INV-7;1.200,50;Umsatz gebucht
        16.02.26;16.02.26;Oak;INV-8;3,00;Umsatz vorgemerkt
        """,
    "soll haben": """
        Buchungstag;Auftraggeber;Verwendungszweck;Währung;Umsatz;Soll/Haben
        14.02.2026;Elm;INV-7;EUR;1.200,50;H
        15.02.2026;Yew;Miete;EUR;9,00;S
        28.02.2026;;Endsaldo;EUR;1.191,50;H
        """,
    "dutch": """
        Datum;Naam / Omschrijving;Rekening;Tegenrekening;Af Bij;Bedrag (EUR);Mededelingen
        20260214;Elm;NL01;NL02;Bij;1200,50;INV-7
        20260215;Yew;NL01;NL03;Af;9,00;Huur
        """,
    "payer": "Date,Payer,Reference,Amount,Currency\n2026-02-14,Elm,INV-7,1200.50,EUR\n",
}


@pytest.mark.parametrize("layout", DESCRIBED)
def test_tables_with_a_description(layout):
    assert credited(DESCRIBED[layout]) == ["2026-02-14 1200.50 USD||ELM INV-7"]
    assert not any("tie" in note for note in statement(DESCRIBED[layout]).notes)


@pytest.mark.parametrize("layout", NAMED)
def test_tables_that_name_the_payer(layout):
    assert credited(NAMED[layout]) == ["2026-02-14 1200.50 EUR|Elm|INV-7"]


def test_the_account_comes_from_a_column_or_the_preamble():
    assert statement(NAMED["german"]).credits[0].account == "DE02120300000000202051"
    assert statement(NAMED["dutch"]).credits[0].account == "NL01"


def test_a_workbook_keeps_twins():
    row = [date(2026, 2, 14), "ELM\nINV-7", None, 12.5]
    book = xlsx({"Feb": [["Date", "Details", "Money out", "Money in"], row, row]})
    assert credited(book) == ["2026-02-14 12.50 USD||ELM INV-7"] * 2


def test_other_headers_are_mapped_and_remembered():
    table = "Päivä;Maksaja;Viesti;Määrä\n14.02.2026;Elm;INV-7;12,50\n"
    columns = {"date": "Päivä", "payer": "Maksaja", "reference": "Viesti", "amount": "Määrä"}
    key = statement(table, columns=columns).headers_key
    assert credited(table, remembered={key: columns}) == ["2026-02-14 12.50 USD|Elm|INV-7"]
    assert "no column was found for the date" in refusal(table, columns={"amount": "Määrä"})


def test_bad_rows_are_problems():
    found = statement("""
        Date,Description,Amount
        2026-02-14,A,1.00
        2026-02-31,B,2.00
        2026-02-15,C,lots
        2026-02-16,D,-4.00
        """)
    assert [credit.row for credit in found.credits] == [2]
    assert [problem.row for problem in found.problems] == [3, 4]


def test_an_entry_with_neither_amount_is_a_problem():
    (problem,) = statement("Date,Memo,Debit,Credit\n2026-02-14,A,,\n").problems
    assert problem.cause == "its amount is empty"


def test_a_balance_with_no_amount_is_noted():
    found = statement("Date,Memo,Debit,Credit,Balance\n2026-02-14,A,,,5\n")
    assert found.notes == ["Left out, with a balance but no amount: row 2."]


def test_a_direction_is_never_guessed():
    found = statement("Date,Memo,Type,Amount\n2026-02-14,A,Fee,1\n2026-02-14,B,Transfer,2\n")
    assert found.credits == []
    assert "came in or went out" in found.problems[0].cause


def test_reversals_and_broken_balances_are_noted():
    found = statement("""
        Date,Type,Description,Debit,Credit,Balance
        2026-02-14,,RETURNED CHECK ELM,5.00,,95.00
        2026-02-15,Reversal,FEE,,2.00,97.00
        2026-02-16,,OAK,,3.00,150.00
        """)
    assert [credit.reference for credit in found.credits] == ["OAK"]
    returned, reversed_debit, untied = found.notes
    assert "RETURNED CHECK ELM" in returned
    assert "reverses a debit" in reversed_debit
    assert "does not tie at row 4" in untied


def test_long_texts_are_cut():
    table = f"Date,Payer,Reference,Credit\n2026-02-14,{'P' * 300},{'R' * 2000},1\n"
    (credit,) = statement(table).credits
    assert (len(credit.payer), len(credit.reference)) == (200, 1000)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("Posted Date,Card No.,Description,Debit,Credit\n2026-02-14,1,X,,3\n", "credit card"),
        ("Date,Description,Amount\n2026-02-14,AUTOPAY PAYMENT - THANK YOU,-3\n", "credit card"),
        ("Date,Vendor,Description,Amount\n2026-02-14,Yew,Paper,3\n", "payables"),
        ("Date,Type,Name,Debit,Credit\n2026-02-14,Invoice,Elm,3,\n", "ledger"),
        ("General Ledger\nDate,Memo,Debit,Credit\n2026-02-14,Sales,,3\n", "ledger"),
        ("Date,Name,Amount,Balance\n2026-02-14,Elm,3,3\n", "--map amount=HEADER"),
    ],
)
def test_lookalikes_are_refused(table, cause):
    assert cause in refusal(table)


@pytest.mark.parametrize(
    "table",
    [
        "Date,Payer,Description,Amount,Due\n2026-02-14,Elm,Work,3,2026-03-14\n",
        "Date,Payer,Reference,Amount,Balance\n2026-02-14,Elm,7,3,2\n",
        "Payer,Invoice,Date,Amount,Date paid\nElm,7,2026-02-14,3,2026-03-01\n",
        "Name,Email,Date,Description,Amount\nElm,a@elm.example,2026-02-14,New,3\n",
    ],
)
def test_the_books_stay_what_they_are(table):
    assert not isinstance(read(table), Statement)
