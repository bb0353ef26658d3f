"""Pieces of HTML for lists. Each escapes the text that it is given."""

from collections.abc import Iterable
from datetime import datetime

from django.utils import dateformat
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from compliance.money import Money
from desk.visit import current_visit

NOTHING = SafeString("")
VERDICT_TONES = {"allow": "good", "defer": "warn", "block": "bad"}


def words(code: str) -> str:
    """`in_spot` as `In spot`."""
    return code.replace("_", " ").replace(".", " ").capitalize()


def link(href: str, text: object) -> SafeString:
    return format_html('<a class="link" href="{}">{}</a>', href, text)


def two_lines(first: object, second: str) -> SafeString:
    short = Truncator(second).chars(140)
    return format_html('<div class="prose-cell">{}<small>{}</small></div>', first, short)


def stacked(*pieces: object) -> SafeString:
    inner = format_html_join("", "{}", ((piece,) for piece in pieces if piece))
    return format_html('<div class="stacked">{}</div>', inner)


def prose(text: str) -> SafeString:
    return format_html('<div class="prose-cell">{}</div>', Truncator(text).chars(300))


def excerpt(title: str, start: str, whole: str) -> SafeString:
    """A message's start, which opens to the whole."""
    return format_html(
        '<details class="prose-cell excerpt"><summary><strong>{}</strong><span>{}</span>'
        '<small class="link">Whole message</small></summary><pre>{}</pre></details>',
        title,
        Truncator(start).chars(400),
        whole,
    )


def amount(money: Money) -> SafeString:
    return format_html('<span class="amount">{}</span>', money)


def tag(text: str, tone: str = "") -> SafeString:
    return format_html('<span class="tag {}">{}</span>', tone, text)


def side_by_side(pieces: Iterable[SafeString]) -> SafeString:
    inner = format_html_join("", "{}", ((piece,) for piece in pieces))
    return format_html('<div class="pieces">{}</div>', inner)


def moment(at: datetime | None, merchant_id: int) -> SafeString:
    """One list can hold several merchants' rows, each in its own zone."""
    if at is None:
        return NOTHING
    local = at.astimezone(current_visit().merchants[merchant_id].zone)
    text = dateformat.format(local, "j M Y, H:i")
    return format_html('<time datetime="{}">{}</time>', local.isoformat(), text)


def form_link(href: str, label: str) -> SafeString:
    return format_html('<a class="button small" href="{}">{}</a>', href, label)


def post_button(href: str, label: str) -> SafeString:
    return format_html(
        '<button class="button small" form="post" formaction="{}">{}</button>', href, label
    )
