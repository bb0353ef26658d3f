"""Writes small files and reads them back, for the readers' tests."""

import io
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import dedent
from typing import Any

import pytest
import xlsxwriter

from intake.readers.recognise import Reading, read_file
from intake.readers.values import Contacts, ReadOptions, Receivables, Statement, UnreadableFile

Rows = Sequence[Sequence[object]]


def read(content: str | bytes, **options: Any) -> Reading:
    data = dedent(content).removeprefix("\n").encode() if isinstance(content, str) else content
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        path.write_bytes(data)
        return read_file(path, ReadOptions(**options), name="books.csv")


def books(content: str | bytes, **options: Any) -> Receivables:
    found = read(content, **options)
    assert isinstance(found, Receivables)
    return found


def contacts(content: str | bytes, **options: Any) -> Contacts:
    found = read(content, **options)
    assert isinstance(found, Contacts)
    return found


def statement(content: str | bytes, **options: Any) -> Statement:
    found = read(content, **options)
    assert isinstance(found, Statement)
    return found


def credited(content: str | bytes, **options: Any) -> list[str]:
    """The credits of a file with no problems, as `date amount currency|payer|reference`."""
    found = statement(content, **options)
    assert found.problems == []
    return [
        f"{c.date} {c.amount.plain} {c.amount.currency}|{c.payer}|{c.reference}"
        for c in found.credits
    ]


def refusal(content: str | bytes, **options: Any) -> str:
    with pytest.raises(UnreadableFile, match=r"^books\.csv: ") as raised:
        read(content, **options)
    return str(raised.value)


def owed(content: str | bytes, **options: Any) -> list[str]:
    """The items of a file with no problems, as `customer/job number due-or-bucket amount`."""
    found = books(content, **options)
    assert found.problems == []
    return [
        " ".join(
            filter(
                None,
                [
                    f"{item.customer}/{item.job}" if item.job else item.customer,
                    item.number,
                    f"[{item.bucket.youngest}]" if item.bucket else str(item.due or ""),
                    item.outstanding.plain,
                ],
            )
        )
        for item in found.items
    ]


def xlsx(sheets: Mapping[str, Rows]) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yyyy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return buffer.getvalue()
