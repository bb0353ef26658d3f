"""Real and published exports, which are kept outside the repository."""

import json
from datetime import date
from pathlib import Path
from typing import Any

import pytest

from intake.readers.recognise import read_file
from intake.readers.values import ReadOptions, Receivables, UnreadableFile

DATA = Path(__file__).parents[3].parent / "shared" / "data"

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the sample files are not here")


def expected(folder: str) -> dict[str, Any]:
    path = DATA / folder / "expected.json"
    return json.loads(path.read_text()) if path.exists() else {}


def sample(name: str) -> Receivables:
    books = read_file(DATA / name, ReadOptions())
    assert isinstance(books, Receivables)
    assert books.problems == []
    return books


@pytest.mark.parametrize("name", expected("layouts"))
def test_each_layout_gives_its_invoices(name: str) -> None:
    books, wanted = sample(f"layouts/{name}"), expected("layouts")[name]
    assert list(books.totals) == [wanted["currency"]]
    assert len(books.items) == len(wanted["invoices"])
    assert wanted["invoices"] == {
        i.number: {"customer": i.customer, "due": str(i.due), "outstanding": i.outstanding.plain}
        for i in books.items
    }


def test_an_aging_summary_reads_the_same_as_csv_and_xlsx() -> None:
    wanted = expected("exports")["qbo-ar-aging-summary.csv"]
    text, workbook = (sample(f"exports/qbo-ar-aging-summary.{end}") for end in ("csv", "xlsx"))
    assert text == workbook
    assert (text.as_of, text.company) == (date(2025, 12, 21), "Sandbox Company_US_1")
    assert [
        (i.customer, i.job, {i.bucket.label: i.outstanding.plain}) for i in text.items if i.bucket
    ] == [
        (row["parent"] or row["customer"], row["customer"] if row["parent"] else "", row["buckets"])
        for row in wanted["rows"]
    ]


def test_an_erp_extract_has_one_name_for_each_customer_id() -> None:
    wanted = expected("exports")["highradius-open-items.csv"]
    books = sample("exports/highradius-open-items.csv")
    assert len(books.items) == wanted["open_count"]
    assert books.totals["USD"].plain == wanted["open_total"]
    assert len({(i.customer_id, i.customer) for i in books.items}) == wanted["customer_ids"]
    first = books.items[0]
    assert (first.number, str(first.issued), str(first.due)) == tuple(
        wanted["first_row"][key] for key in ("number", "issue_date", "due_date")
    )


def test_a_paid_invoice_list_has_nothing_open() -> None:
    books = sample("exports/odoo-invoice-list.xlsx")
    assert books.items == []
    assert [(i.customer, i.job, i.number) for i in books.settled] == [
        ("Sitech", "Hasan", "INV/2024/00001")
    ]


def test_a_plain_invoice_list_gives_an_item_a_row() -> None:
    rows = (DATA / "matching/invoices.csv").read_text().splitlines()
    assert len(sample("matching/invoices.csv").items) == len(rows) - 1


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("exports/qbo-ap-aging-summary.csv", "payables"),
        ("exports/qbo-sales-by-customer.csv", "sales report"),
        ("history/WA_Fn-UseC_-Accounts-Receivable.csv", "history"),
        ("matching/statement.csv", "bank statement"),
        ("bank/schwab-checking.csv", "bank statement"),
        ("bank/ubs-french.csv", "bank statement"),
        ("invoices/aws.pdf", "PDF"),
    ],
)
def test_other_reports_are_refused_by_name(name: str, word: str) -> None:
    with pytest.raises(UnreadableFile, match=f"it is an? {word}"):
        read_file(DATA / name, ReadOptions())


@pytest.mark.parametrize("folder", ["bank", "contracts", "invoices", "mail"])
def test_documents_are_never_taken_for_tables(folder: str) -> None:
    for path in (DATA / folder).glob("*.*"):
        with pytest.raises(UnreadableFile):
            read_file(path, ReadOptions())
