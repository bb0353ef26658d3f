from collections.abc import Iterable, Sequence

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from payments.spreadsheets import csv_bytes


def spreadsheet(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> HttpResponse:
    disposition = content_disposition_header(True, f"{slugify(name)}.csv")
    headers = {"Content-Disposition": disposition}
    return HttpResponse(csv_bytes(header, rows), "text/csv; charset=utf-8", headers=headers)
