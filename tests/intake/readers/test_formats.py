import io
import zipfile
from datetime import date

import pytest
import xlwt

from tests.intake.readers.files import books, owed, xlsx

ROWS = [
    ["Customer", "Invoice", "Due Date", "Open Balance"],
    ["Café Zoë", "1001", "2026-02-14", "1234.50"],
    ["Müller & Söhne", "1002", "2026-03-01", "7.00"],
]
TYPED = [
    ROWS[0],
    ["Café Zoë", 1001.0, date(2026, 2, 14), 1234.5],
    ["Müller & Söhne", 1002, 46082, 7],
]
OWED = ["Café Zoë 1001 2026-02-14 1234.50", "Müller & Söhne 1002 2026-03-01 7.00"]


def text(separator: str = ",", line_end: str = "\n") -> str:
    return "".join(separator.join(row) + line_end for row in ROWS)


@pytest.mark.parametrize(
    "encoding",
    ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman", "cp850"],
)
def test_encodings(encoding: str) -> None:
    assert owed(text().encode(encoding)) == OWED


@pytest.mark.parametrize(
    ("name", "encoding"), [("Łódź Spółka", "cp1250"), ("Общество Ромашка и партнёры", "cp1251")]
)
def test_encodings_of_other_alphabets(name: str, encoding: str) -> None:
    data = f"Customer,Amount owed\n{name},1\n".encode(encoding)
    assert books(data).items[0].customer == name


@pytest.mark.parametrize("separator", [";", "\t", "|", ", "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(separator: str, line_end: str) -> None:
    assert owed(text(separator, line_end).encode()) == OWED


def test_commas_in_values_do_not_outvote_the_separator() -> None:
    assert owed("Client;Owed\nMarsh, Pike;1,50\nAsh, Elm, Oak;2,50\nFir, Yew;3,00\n")[0] == (
        "Marsh, Pike [None] 1.50"
    )


def test_a_sep_line_titles_repeated_headers_and_empty_rows_change_nothing() -> None:
    header, first, second = text(";").splitlines()
    lines = ["sep=;", "Who owes us", "", header, first, ";;;", "Who owes us", header, second, ""]
    assert owed("\n".join(lines)) == OWED


def test_a_row_of_units_and_a_column_of_remarks_change_nothing() -> None:
    assert owed("""
        ,Num,Due date,Open balance,Remarks
        ,,(date),$,
        Elm,,,,checked
        ,"1,001",2026-02-14,10.00,checked
    """) == ["Elm 1001 2026-02-14 10.00"]


def test_xlsx() -> None:
    assert owed(xlsx({"Sheet1": TYPED})) == OWED


def test_xls() -> None:
    workbook, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Sheet1")
    for index, row in enumerate(TYPED):
        for column, value in enumerate(row):
            style = "dd/mm/yyyy" if isinstance(value, date) else "General"
            sheet.write(index, column, value, xlwt.easyxf(num_format_str=style))
    workbook.save(buffer)
    assert owed(buffer.getvalue()) == OWED


def test_xml_spreadsheet_2003() -> None:
    def cell(value: str, kind: str = "String", attributes: str = "") -> str:
        return f'<Cell {attributes}><Data ss:Type="{kind}">{value}</Data></Cell>'

    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    found = books(f"""<?xml version="1.0" encoding="utf-16"?>
        <Workbook xmlns="{namespace}" xmlns:ss="{namespace}"><Worksheet ss:Name="AR"><Table>
        <Row>{"".join(map(cell, ROWS[0]))}</Row>
        <Row ss:Index="4">{cell("Elm")}{cell("2026-02-14T00:00:00", "DateTime", 'ss:Index="3"')}
        {cell("1.5", "Number")}</Row></Table></Worksheet></Workbook>""")
    assert [(i.row, i.due, i.outstanding.plain) for i in found.items] == [
        (4, date(2026, 2, 14), "1.50")
    ]


def test_an_html_table() -> None:
    rows = "".join("<tr><td>" + "<td>".join(row).replace("&", "&amp;") for row in ROWS)
    page = f"""<html><style>td {{}}</style><h1>As at 11 March 2026</h1><table>{rows}
        <tr><td colspan=3><b>Total</b></td><td>1,241.50&nbsp;</td></tr></table></html>"""
    assert owed(page) == OWED
    assert books(page).as_of == date(2026, 3, 11)


def test_a_stored_number_is_not_read_with_the_texts_decimal_comma() -> None:
    rows = [["Kunde", "Offen"], ["Elm", "1.234,50"], ["Oak", 1.234], ["Ash", 2.675]]
    assert owed(xlsx({"Blatt1": rows})) == [
        "Elm [None] 1234.50",
        "Oak [None] 1.23",
        "Ash [None] 2.68",
    ]


def test_one_sheet_is_read_and_the_others_are_named() -> None:
    bills = [["Vendor", "Open Balance"], ["Yew", 1]]
    found = books(xlsx({"Bills": bills, "March": TYPED, "April": TYPED}))
    assert len(found.items) == 2
    assert found.notes == ['Only the sheet "March" was read, not "April".']


def test_a_formula_with_no_value_at_all_falls_back_to_the_buckets() -> None:
    rows = [["Contact", "Current", "Older", "Total"], ["Elm", 1, 2, "=B2+C2"]]
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(xlsx({"S": rows}))) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</f><v>0</v>", b"</f>"))
    assert owed(buffer.getvalue()) == ["Elm [None] 1.00", "Elm [1] 2.00"]
