"""A file's bytes to its sheets, by content and never by extension."""

from pathlib import Path

from intake.readers.decoding import decode
from intake.readers.delimited import read_delimited
from intake.readers.markup import read_markup
from intake.readers.sheets import MAX_BYTES, Sheet
from intake.readers.values import UnreadableFile
from intake.readers.workbooks import XLS_MARK, ZIP_MARK, read_workbook

_OTHER_FORMATS = {
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"\x1f\x8b": "a compressed archive",
    b"{\\rtf": "a text document",
}


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size <= MAX_BYTES:
            with path.open("rb") as file:
                # A pipe has no size to ask for.
                data = file.read(MAX_BYTES + 1)
            if len(data) <= MAX_BYTES:
                return data
    except OSError as error:
        raise UnreadableFile(f"it cannot be opened ({error.strerror}).") from error
    raise UnreadableFile(f"it is larger than {MAX_BYTES // 1024**2} MB.")


def read_sheets(data: bytes) -> list[Sheet]:
    if data.startswith((ZIP_MARK, XLS_MARK)):
        return read_workbook(data)
    for mark, what in _OTHER_FORMATS.items():
        if data[:100].lstrip().startswith(mark):
            raise UnreadableFile(f"it is {what}, not a table. Export the report as CSV or Excel.")
    text = decode(data)
    start = text[:5000].lstrip()
    if start.startswith("<") and ">" in start:
        return read_markup(text)
    return [read_delimited(text)]
