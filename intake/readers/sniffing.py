"""What the start of a text file says that it is."""

import re
from collections import Counter

from intake.readers.decoding import decode
from intake.readers.values import UnreadableFile

_START = 200_000
# Not any tag: filings in plain text mark their pages with <PAGE>.
_MARKUP = re.compile(
    r'(?i)(<[?!]|<(html|table|head|body|meta|div|style)\b|<[^>]*xmlns|\[?\s*\{\s*")'
)
_HEADER = re.compile(r"([A-Za-z][\w-]*):")
_MAIL_HEADERS = frozenset(
    "from to subject date received return-path message-id mime-version content-type "
    "delivered-to in-reply-to".split()
)
_ADDRESS_HEADER = re.compile(r"(?im)^(from|to|return-path|message-id|received):.*(\n[ \t].*)*@")


def start_of(data: bytes) -> str:
    """Blank for a file that is not text."""
    try:
        return decode(data[:_START])
    except UnreadableFile:
        return ""


def is_email(start: str) -> bool:
    head = re.split(r"\r?\n\r?\n", start.lstrip(), maxsplit=1)[0]
    lines = head.splitlines()[head.startswith("From ") :]
    names = {found[1].lower() for found in map(_HEADER.match, lines) if found}
    known = len(names & _MAIL_HEADERS)
    is_addressed = known > 3 or (known > 1 and _ADDRESS_HEADER.search(head))
    return bool(is_addressed and _HEADER.match(lines[0]))


def is_prose(start: str) -> bool:
    return not _MARKUP.match(start.lstrip()) and not _is_delimited(start)


def _is_delimited(start: str) -> bool:
    """True where most lines have the same number of one separator."""
    lines = [re.sub(r'"[^"]*"', "", line) for line in start.splitlines()[:200] if line.strip()]
    for separator in ",;\t|" if len(lines) > 1 else "":
        ((count, times),) = Counter(line.count(separator) for line in lines).most_common(1)
        if count > 1 and times > len(lines) * 0.6:
            return True
    return False
