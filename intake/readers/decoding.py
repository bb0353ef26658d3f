"""Bytes to text, in whatever encoding they were saved."""

import codecs
import re

from charset_normalizer import from_bytes

from intake.readers.values import UnreadableFile

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_WESTERN = "àáâãäåæçèéêëìíîïñòóôõöøùúûüßœš"
_CENTRAL = "áäąćčďéęěíłľńňóöőřśšťúůüűýźżžăâîşţ"
# Statistical detection misreads short Latin files, so these are tried first, likeliest first.
_LATIN = {"cp1252": _WESTERN, "mac_roman": _WESTERN, "cp850": _WESTERN, "cp1250": _CENTRAL}
_OTHERS = ["cp1252", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949"]
_SIGNS = "€£¥§°ºª®©™«»“”„–—…·•\u00a0"
_ODD_WORD = re.compile(rb"[A-Za-z]*[\x80-\xff][A-Za-z\x80-\xff]*")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_SAMPLE = 1_000_000


def decode(data: bytes) -> str:
    text = _decode(data).lstrip("\ufeff").rstrip("\x00\x1a")
    start = text[:4096]
    if len(_CONTROL.findall(start)) > max(8, len(start) // 20):
        raise UnreadableFile("it is a binary file, not a CSV, TSV, XLSX or XLS table.")
    return text


def _decode(data: bytes) -> str:
    if encoding := _wide_encoding(data):
        return data.decode(encoding, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not data[: error.start].isascii():
            return data.decode(errors="ignore")
    sample = b" ".join(_ODD_WORD.findall(data[:_SAMPLE]))
    if _is_mostly_utf8(sample):
        return _ESCAPED_BYTE.sub(_as_western, data.decode(errors="surrogateescape"))
    return data.decode(_legacy_encoding(sample, data), "replace")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:2000:2], data[1:2000:2]
    if odd.count(0) > len(odd) / 2 > even.count(0) * 4:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 > odd.count(0) * 4:
        return "utf-16-be"
    return None


def _is_mostly_utf8(sample: bytes) -> bool:
    """True of a UTF-8 file into which someone pasted a line from an older one."""
    text = sample.decode(errors="replace")
    broken = text.count("\ufffd")
    return sum(not c.isascii() for c in text) - broken >= broken > 0


def _as_western(escaped: re.Match[str]) -> str:
    return bytes([ord(escaped[0]) - 0xDC00]).decode("cp1252", "replace")


def _legacy_encoding(sample: bytes, data: bytes) -> str:
    odd_words = set(sample.split())
    misfits = {
        encoding: sum(not _is_spelled(w.decode(encoding, "replace"), letters) for w in odd_words)
        for encoding, letters in _LATIN.items()
    }
    best = min(misfits, key=misfits.__getitem__)
    if misfits[best] <= len(odd_words) // 3:
        return best
    guess = from_bytes(data[:_SAMPLE], cp_isolation=_OTHERS).best()
    return guess.encoding if guess else "cp1252"


def _is_spelled(word: str, letters: str) -> bool:
    run = 0
    for before, char, after in zip(" " + word, word, word[1:] + " ", strict=False):
        run = 0 if char.isascii() else run + 1
        if char.isascii() or char == "\u00a0" or (char in "’´" and len(word) > 1):
            continue
        if char in _SIGNS or char == "‘":
            fits = not (before.isalpha() and after.isalpha())
        else:
            fits = char.lower() in letters and not (char.isupper() and before.islower())
        if not fits or run > 3:
            return False
    return True
