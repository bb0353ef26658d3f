"""Where someone in crisis can call (WF-LINE). A number is never guessed."""

from typing import NamedTuple

DIRECTORY = "findahelpline.com"


class CrisisLine(NamedTuple):
    name: str
    number: str
    emergency: str


_LINES = {
    "US": CrisisLine("988 Suicide & Crisis Lifeline", "988", "911"),
    "CA": CrisisLine("9-8-8 Suicide Crisis Helpline", "988", "911"),
    "GB": CrisisLine("Samaritans", "116 123", "999"),
    "IE": CrisisLine("Samaritans", "116 123", "112"),
    "AU": CrisisLine("Lifeline", "13 11 14", "000"),
}


def crisis_line(country: str) -> CrisisLine | None:
    return _LINES.get(country)
