"""Real and published exports, which are kept outside the repository."""

import json
from datetime import date
from pathlib import Path
from typing import Any

import pytest

from intake.readers.recognise import kind_of, read_file
from intake.readers.values import ReadOptions, Receivables, Statement, UnreadableFile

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
    ],
)
def test_other_reports_are_refused_by_name(name: str, word: str) -> None:
    with pytest.raises(UnreadableFile, match=f"it is an? {word}"):
        read_file(DATA / name, ReadOptions())


@pytest.mark.parametrize("name", expected("bank"))
def test_bank_statements_give_their_credits(name: str) -> None:
    found, right = read_file(DATA / "bank" / name, ReadOptions()), expected("bank")[name]
    assert isinstance(found, Statement)
    assert [credit.amount.plain for credit in found.credits] == right["credits"]
    assert {credit.amount.currency for credit in found.credits} == {right["currency"]}
    assert found.problems == []
    assert not any(" tie" in note for note in found.notes)


def test_the_statement_to_match_is_read_whole() -> None:
    found = read_file(DATA / "matching/statement.csv", ReadOptions())
    assert isinstance(found, Statement)
    assert (len(found.credits), found.problems) == (180, [])


@pytest.mark.parametrize(
    ("pattern", "kind"),
    [
        ("contracts/*.txt", "contract"),
        ("invoices/*.pdf", "invoice"),
        ("invoices/*.xml", "invoice"),
        ("history/*.csv", "history"),
        ("mail/*.eml", "email"),
    ],
)
def test_each_document_is_known_for_what_it_is(pattern: str, kind: str) -> None:
    assert {kind_of(read_file(path, ReadOptions())) for path in DATA.glob(pattern)} == {kind}


def test_public_invoices_read_as_they_are_labelled() -> None:
    for name, labels in json.loads((DATA / "invoices/expected.json").read_text()).items():
        invoice = read_file(DATA / "invoices" / name, ReadOptions())
        found = {
            "number": invoice.number,
            "issue_date": str(invoice.issued),
            "due_date": str(invoice.due),
            "currency": invoice.total.currency,
            "total": invoice.total.plain,
            "amount_due": invoice.outstanding.plain,
            "buyer": invoice.buyer,
        }
        assert found == {field: labels.get(field, found[field]) for field in found}, name


def test_public_contracts_name_the_law_and_the_days_that_they_are_labelled_with() -> None:
    for name, labels in json.loads((DATA / "contracts/expected.json").read_text()).items():
        terms = read_file(DATA / "contracts" / name, ReadOptions()).reading.terms
        assert terms["governing_law"].value in labels["governing_law"], name
        if "payment_days" not in labels["model_labelled"]["do_not_score"]:
            days = terms["payment_days"].value if "payment_days" in terms else None
            assert days == labels["model_labelled"]["payment_days"], name
