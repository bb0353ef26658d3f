import io
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from intake.readers.recognise import read_file
from intake.readers.values import ReadOptions, UnreadableFile
from tests.intake.readers.files import books, owed, read, refusal, xlsx


@pytest.mark.parametrize(
    ("content", "word"),
    [
        ("Aged Payables Summary\nContact,Current,Older,Total\nYew,1,2,3\n", "payables"),
        ("Supplier,Invoice,Due Date,Balance\nYew,1,2026-02-14,3\n", "payables"),
        ("Vendor Name,Bill Number,Customer Name,Balance\nYew,1,Elm,3\n", "payables"),
        ("ContactName,InvoiceNumber,InvoiceAmountDue,Type\nYew,1,3,Bill\n", "payables"),
        ("Number,Partner,Due Date,Total,Type\n1,Yew,2026-02-14,3,Vendor Bill\n", "payables"),
        ("Vendor,Email\nYew,a@yew.example\n", "payables"),
        ("Sales by Customer Summary\nCustomer,Total\nElm,3\n", "a sales report"),
        ("Sales by Customer Detail\n,Date,Num,Amount,Balance\n,2026-02-14,1,3,3\n", "a sales"),
        ("Customer,Total\nElm,3\n", "may be a sales report"),
        ("Date,Name,Reference,Amount\n2026-02-14,Elm,INV-1,3\n", "bank statement"),
        (
            "Date,Customer,Ref,Amount,Balance\n2026-02-14,Elm,A,3,9\n2026-02-15,Oak,B,4,13\n",
            "running balance",
        ),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n,,\r\n", "empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"PK\x03\x04 and then nothing", "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
        ("<?xml version='1.0'?><Invoice/>", "no table"),
        ("<table><tr><td>Client<td>Owed<tr><td>Elm<td>1", "cut off"),
    ],
)
def test_other_files_are_refused_by_name(content: str | bytes, word: str) -> None:
    assert word in refusal(content)


def test_a_company_name_does_not_make_a_report_payables_or_sales() -> None:
    table = "Customer,Current,Older\nElm,1,\n"
    assert owed(f"Aged Receivables\nPayables Pro Sales Report Ltd\n{table}")


def test_bills_among_invoices_are_left_out_with_a_note() -> None:
    found = books(
        "Contact,Number,Due,Balance,Type\nA,1,2026-02-14,3,Bill\nB,2,2026-02-14,4,Invoice\n"
    )
    assert [item.customer for item in found.items] == ["B"]
    assert "bills" in found.notes[0]


def test_a_missing_file_and_one_too_large(tmp_path: Path) -> None:
    path = tmp_path / "big.csv"
    with pytest.raises(UnreadableFile, match=r"big\.csv: it cannot be opened"):
        read_file(path, ReadOptions())
    with path.open("wb") as file:
        file.truncate(100 * 1024 * 1024 + 1)
    with pytest.raises(UnreadableFile, match="100 MB"):
        read_file(path, ReadOptions())


def test_too_many_rows() -> None:
    assert "500,000 rows" in refusal(b"Customer,Owed\n" + b"Elm,1\n" * 500_001)


def test_a_zip_bomb_is_not_unpacked() -> None:
    buffer = io.BytesIO(xlsx({"Sheet1": [["Customer", "Owed"]]}))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(30 * 1024 * 1024))
    assert "would unpack" in refusal(buffer.getvalue())


@pytest.mark.parametrize("cell", ["XFD1048576", "ZZ400000"])
def test_a_far_cell_does_not_exhaust_memory(cell: str) -> None:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "Customer")
        sheet.write(cell, 1)
    assert "more than" in refusal(buffer.getvalue())


HEADERS = [
    "Customer,Invoice,Date,Due Date,Amount,Open Balance",
    ",Num,Type,Date,Terms,Balance",
    "Customer,Current,1 - 30,Older,Total,Currency",
    "Client,Invoice #,Date Due,Status,Line Total,Currency",
    "Customer,Email,Phone,Country,Language,Role",
]
CELLS = ["", "", "", "Elm", "Total", "Total for Elm", "A/C:", "1", "-2.50", "(3)", "€", "EUR", '"']
CELLS += ["1e99", "2026-02-14", "01/02/2026", "Paid", "Payment", "a@b", ":", "9" * 35, "Net 30"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(HEADERS), st.lists(st.lists(st.sampled_from(CELLS), max_size=7), max_size=6))
def test_no_jumble_of_rows_raises_anything_but_a_refusal(
    header: str, rows: list[list[str]]
) -> None:
    with suppress(UnreadableFile):
        read("\n".join([header, *map(",".join, rows)]))
