from datetime import date

import pytest

from tests.intake.readers.files import books, owed, xlsx


def test_a_summary_rolls_jobs_up_to_the_customer_that_pays() -> None:
    report = """
        A/R Aging Summary Report
        Birch Joinery
        "As of March 11, 2026"

        Customer,CURRENT,1 - 30,31 - 60,61 AND OVER,Total
        Total Energy,10.00,,,20.00,30.00
        Elm Hotels,5.00,,,,5.00
        North,,,,,
        Kitchen,,40.00,,,40.00
        Total for North,,40.00,,,$40.00
        South,,,-8.00,,-8.00
        Total for Elm Hotels,5.00,40.00,-8.00,,$37.00
        Nil Ltd,,,,,
        Oak Inn,,,,"1,000.00","1,000.00"
        TOTAL,15.00,40.00,-8.00,"1,020.00","$1,067.00"

        " Wednesday, March 11, 2026 09:14 AM GMT"
    """
    assert owed(report) == [
        "Total Energy [None] 10.00",
        "Total Energy [61] 20.00",
        "Elm Hotels [None] 5.00",
        "Elm Hotels/North:Kitchen [1] 40.00",
        "Elm Hotels/South [31] -8.00",
        "Oak Inn [61] 1000.00",
    ]
    found = books(report)
    assert (found.is_summary, found.as_of) == (True, date(2026, 3, 11))
    assert found.company == "Birch Joinery"


@pytest.mark.parametrize(
    ("headers", "youngest"),
    [
        ("Contact,Current,< 1 Month,1 Month,2 Months,Older,Total", [None, 1, 31, 61, 91]),
        ("Contact,< 1 Month,1 Month,2 Months,3 Months,Older,Total", [1, 31, 61, 91, 121]),
        (",Current,1 - 30,31 - 60,61 - 90,> 90,TOTAL", [None, 1, 31, 61, 91]),
        (
            "Customer,Not Yet Overdue,30 or Less,31-60,61-90,91 or More,Total Unpaid",
            [None, 1, 31, 61, 91],
        ),
        ("Client,Current,30 Days,60 Days,90 Days,90+ Days,Balance", [None, 1, 31, 61, 91]),
        (
            "customer_name,current,days_1-15,days_16-30,days_31-45,days_above_45,total",
            [None, 1, 16, 31, 46],
        ),
        (
            "Kunde,Nicht fällig,1-30 Tage,31-60 Tage,61-90 Tage,über 90 Tage,Gesamt",
            [None, 1, 31, 61, 91],
        ),
    ],
)
def test_each_bucket_knows_its_youngest_age(headers: str, youngest: list[int | None]) -> None:
    report = f"{headers}\nElm,1,1,1,1,1,5\nTotal,1,1,1,1,1,5\nPercentage of total,20%,20%,,,,100%\n"
    assert owed(report) == [f"Elm [{age}] 1.00" for age in youngest]


def test_a_desktop_summary_has_a_tips_sheet_spacers_and_formulas_never_calculated() -> None:
    summary = [
        ["", "", "", "Current", "", "1 - 30", "", "> 30", "", "TOTAL"],
        ["", "Elm Hotels"],
        ["", "", "Kitchen", 10, "", 0, "", 0, "", "=SUM(D3:H3)"],
        ["", "", "Elm Hotels - Other", 0, "", 5.5, "", 0, "", "=SUM(D4:H4)"],
        ["", "Total Elm Hotels", "", "=D3+D4", "", "=F3+F4", "", "=H3+H4", "", "=J3+J4"],
        ["", "Oak Inn", "", 0, "", 0, "", 7, "", "=SUM(D6:H6)"],
        ["TOTAL", "", "", "=D5+D6", "", "=F5+F6", "", "=H5+H6", "", "=J5+J6"],
    ]
    workbook = xlsx({"Export Tips": [["Tips for updating your report"]], "Sheet1": summary})
    assert owed(workbook) == [
        "Elm Hotels/Kitchen [None] 10.00",
        "Elm Hotels [1] 5.50",
        "Oak Inn [31] 7.00",
    ]


def test_a_list_of_balances_is_a_summary_of_unknown_age() -> None:
    listing = "Customer,Amount owed\nElm,10\nOak,0\nTotal,10\n"
    assert owed(listing) == ["Elm [None] 10.00"]
    assert "how old" in books(listing).notes[0]


def test_nested_groups_name_the_customer_and_its_jobs() -> None:
    assert owed("""
        ,Date,Transaction type,Num,Term,Due date,Open balance
        Elm Hotels
        ,01/15/2026,Invoice,1,Net 30,02/14/2026,10.00
        Kitchen
        ,01/15/2026,Invoice,2,Net 15,,20.00
        Total for Kitchen,,,,,,$20.00
        ,01/16/2026,Payment,,,,-5.00
        Total for Elm Hotels,,,,,,$25.00
        Total Energy
        ,01/17/2026,Journal Entry,7,,,3.00
        Total for Total Energy,,,,,,$3.00
        TOTAL,,,,,,$28.00
    """) == [
        "Elm Hotels 1 2026-02-14 10.00",
        "Elm Hotels/Kitchen 2 2026-01-30 20.00",
        "Elm Hotels -5.00",
        "Total Energy 7 3.00",
    ]


def test_a_colon_marks_a_job_but_not_in_every_name() -> None:
    assert owed("""
        Name,Num,Due Date,Open Balance
        Elm:North:Bar,1,2026-02-14,1
        Studio 3:16,2,2026-02-14,1
        "Re: Store, Ltd",3,2026-02-14,1
    """) == [
        "Elm/North:Bar 1 2026-02-14 1.00",
        "Studio 3:16 2 2026-02-14 1.00",
        "Re: Store, Ltd 3 2026-02-14 1.00",
    ]


def test_sage_50_blocks() -> None:
    report = """
        Date:,11/03/2026,Birch Joinery Ltd,,Page:,1
        Time:,09:14:00,Aged Debtors Analysis (Detailed)
        Report Date:,11/03/2026
        No,Type,Date,Ref,Details,Balance,Future,Current,Period 1,Period 2,Period 3,Older
        A/C:,ELM001,Name:,Elm Hotels,Contact:,Jo,Tel:,0191 000
        14,SI,15/01/2026,1001,Doors,120.00,0.00,0.00,120.00,0.00,0.00,0.00
        15,SC,20/01/2026,C7,Return,-20.00,0.00,0.00,-20.00,0.00,0.00,0.00
        ,,,,Totals:,100.00,0.00,0.00,100.00,0.00,0.00,0.00
        Turnover:,,500.00
        Credit Limit £,,"1,000.00"
        A/C: OAK001,Name: Oak Inn
        19,SA,02/03/2026,,Payment on Account,-5.00,0.00,-5.00,0.00,0.00,0.00,0.00
        ,,,,Totals:,-5.00,0.00,-5.00,0.00,0.00,0.00,0.00
        ,,,,Grand Totals:,95.00,0.00,-5.00,100.00,0.00,0.00,0.00
    """
    assert owed(report) == [
        "Elm Hotels 1001 2026-02-14 120.00",
        "Elm Hotels C7 -20.00",
        "Oak Inn -5.00",
    ]
    found = books(report)
    assert [item.customer_id for item in found.items] == ["ELM001", "ELM001", "OAK001"]
    assert (found.company, found.as_of) == ("Birch Joinery Ltd", date(2026, 3, 11))
    assert "30 days" in found.notes[0]


def test_sage_accounting_chases_what_is_outstanding_not_the_total() -> None:
    assert owed("""
        Customer,Date,Reference,Total,Due Date,O/S Amt,< 30 days,< 60 days,< 90 days,Older
        Elm,15/01/2026,SI-1,100.00,14/02/2026,60.00,,60.00,,
        Oak,,,,,,,,,
        ,16/01/2026,SI-2,9.00,15/02/2026,9.00,,9.00,,
        ,,,,,9.00,,9.00,,
        TOTAL,,,,,69.00,,69.00,,
    """) == ["Elm SI-1 2026-02-14 60.00", "Oak SI-2 2026-02-15 9.00"]


def test_netsuite_groups_have_ids_and_credits_in_brackets() -> None:
    report = """
        Customer,Transaction Type,Date,Document Number,P.O. No.,Due Date,Age,Open Balance
        C100 Elm Hotels,,,,,,,
        ,Invoice,1/15/2026,INV1,,2/14/2026,25,"$1,200.00"
        ,Credit Memo,1/20/2026,CM1,,,50,($200.00)
        Total - C100 Elm Hotels,,,,,,,"$1,000.00"
        Total,,,,,,,"$1,000.00"
    """
    assert owed(report) == ["Elm Hotels INV1 2026-02-14 1200.00", "Elm Hotels CM1 -200.00"]
    assert books(report).items[0].customer_id == "C100"


ODOO_AGED = """
    ,Invoice Date,At Date,1-30,31-60,Older,Total
    Aged Receivable,,0,30,5,0,35
    Elm Hotels,,0,30,0,0,30
    INV/2026/0001,01/15/2026,0,10,0,0,10
    INV/2026/0002,01/16/2026,0,20,0,0,20
    Oak Inn,,0,0,5,0,5
"""


def test_odoo_aged_has_partners_above_their_invoices() -> None:
    assert owed(ODOO_AGED + "    INV/2025/0009,12/13/2025,0,0,5,0,5\n") == [
        "Elm Hotels INV/2026/0001 2026-02-14 10.00",
        "Elm Hotels INV/2026/0002 2026-02-15 20.00",
        "Oak Inn INV/2025/0009 2026-01-12 5.00",
    ]


def test_a_partner_left_folded_is_never_lost() -> None:
    assert (6, "Oak Inn") in [(p.row, p.customer) for p in books(ODOO_AGED).problems]
    folded = "\n".join(line for line in ODOO_AGED.splitlines() if "INV/" not in line)
    assert owed(folded) == ["Elm Hotels [1] 30.00", "Oak Inn [31] 5.00"]


def test_odoo_grouped_list() -> None:
    due = date(2026, 2, 14)
    headers = "Number,Invoice Partner Display Name,Due Date,Company,Total Signed,Amount Due Signed"
    rows = [
        [*headers.split(","), "Payment Status", "Status"],
        ["Elm (2)", "", "", "", 150, 40],
        ["INV/1", "Elm, Jo Park", due, "Birch", 100, 40, "Partially Paid", "Posted"],
        ["INV/2", "Elm", due, "Birch", 50, 0, "Paid", "Posted"],
        ["Oak, Inc. (1)", "", "", "", -9, -9],
        ["RINV/1", "Oak, Inc.", due, "Birch", -9, -9, "Not Paid", "Posted"],
    ]
    assert owed(xlsx({"Sheet1": rows})) == [
        "Elm/Jo Park INV/1 2026-02-14 40.00",
        "Oak, Inc. RINV/1 2026-02-14 -9.00",
    ]


def test_a_foreign_invoice_is_in_its_own_currency_never_its_book_value() -> None:
    found = books("""
        Number,Partner,Due Date,Total Signed,Total in Currency Signed,Amount Due Signed,Currency
        1,Elm,2026-02-14,110,100,110,EUR
        2,Elm,2026-02-14,110,100,55,EUR
    """)
    assert [(i.outstanding.plain, i.outstanding.currency) for i in found.items] == [
        ("100.00", "EUR")
    ]
    assert [problem.number for problem in found.problems] == ["2"]


def test_zoho_aging_in_snake_case() -> None:
    assert owed("""
        date,transaction_number,type,status,customer_name,age,amount,balance_due
        1 - 15 Days,,,,,,100.00,60.00
        2026-01-15,INV-1,Invoice,overdue,Elm,5,100.00,60.00
        > 45 Days,,,,,,,
        2025-11-01,INV-2,Invoice,overdue,Oak,70,9.00,9.00
        Total,,,,,,109.00,69.00
    """) == ["Elm INV-1 2026-02-14 60.00", "Oak INV-2 2025-12-01 9.00"]


def test_stripe_amount_due_does_not_fall_when_paid() -> None:
    export = """
        id,Amount Due,Billing,Customer,Due Date (UTC),Number,Paid,Amount Paid,Status,Customer Name
        in_1,"100,00",send_invoice,cus_A,2026-02-14 10:00,A-1,false,"40,00",open,Elm
        in_2,"9,00",charge_automatically,cus_A,,A-2,false,"0,00",open,Elm
        in_3,"5,00",send_invoice,cus_A,2026-02-14 10:00,A-3,true,"5,00",paid,Elm
        in_4,"5,00",send_invoice,cus_A,2026-02-14 10:00,A-4,false,"0,00",uncollectible,Elm
        in_5,"5,00",send_invoice,cus_A,,,false,"0,00",draft,Elm
    """
    assert owed(export) == ["Elm A-1 2026-02-14 60.00", "Elm A-2 9.00"]
    assert [item.number for item in books(export).settled] == ["A-3", "A-4"]


def test_amount_due_is_not_reduced_twice() -> None:
    export = "Client,Invoice,Due,Total,Amount Due,Amount Paid\nElm,1,2026-02-14,100,60,40\n"
    assert owed(export) == ["Elm 1 2026-02-14 60.00"]


def test_line_items_give_one_item_for_each_invoice() -> None:
    assert owed("""
        *ContactName,*InvoiceNumber,*DueDate,Total,InvoiceAmountDue,Description,LineAmount
        Elm,1,14/02/2026,100,60,Parts,70
        Elm,1,14/02/2026,100,60,Labour,30
        Elm,1,14/02/2026,,,Thank you,
    """) == ["Elm 1 2026-02-14 60.00"]
    lines_only = """
        Client Name,Invoice #,Date Due,Invoice Status,Item Name,Line Total
        Elm,007,2026-02-14,sent,Parts,70.00
        Elm,007,2026-02-14,sent,Discount,-10.00
    """
    assert owed(lines_only) == ["Elm 007 2026-02-14 60.00"]
    assert "gross" in books(lines_only).notes[0]


@pytest.mark.parametrize(
    "headers",
    [
        "Client,Inv #,Invoiced on,Due,Amount,Still owed",
        "CUSTOMER NAME,INVOICE NO.,INVOICE DATE,DATE DUE,TOTAL,BALANCE",
        "Company,Ref,Date,Pay by,Invoice amount (incl. VAT),Left to pay",
        "cust_name,inv_num,inv_dt,due_dt,orig_amt,open_amt",
        "Bill To,Invoice,Sent,Payment is due,Billed,What they still owe",
        "Kunde,Rechnungs-Nr.,Rechnungsdatum,Fällig am,Betrag,Offener Betrag",
        "Client,N° de facture,Date de facture,Date d'échéance,Montant TTC,Reste à payer",
        "Cliente,Nº factura,Fecha,Fecha de vencimiento,Importe,Importe pendiente",
    ],
)
def test_headers_as_people_type_them(headers: str) -> None:
    found = books(f"{headers}\nElm,A1,2026-01-15,2026-02-20,100.00,60.00\n")
    assert found.columns == dict(
        zip(
            ["customer", "number", "issued", "due", "gross", "outstanding"],
            headers.split(","),
            strict=True,
        )
    )


@pytest.mark.parametrize(
    ("unpaid", "paid"), [("no", "yes"), ("", "100.00"), ("", "2026-02-01"), ("FALSE", "TRUE")]
)
def test_a_paid_column_may_hold_a_word_an_amount_or_a_date(unpaid: str, paid: str) -> None:
    listing = f"""
        Client,Invoice,Due,Amount,Paid
        Elm,1,2026-02-14,100,{unpaid}
        Elm,2,2026-02-14,100,{paid}
    """
    assert owed(listing) == ["Elm 1 2026-02-14 100.00"]
