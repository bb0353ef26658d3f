"""Finds a request to stop outside the body: in the subject, or typed into the quoted mail."""

import re

from agents.replies.folding import any_of, fold
from agents.replies.footer import without_our_footer, without_our_link
from agents.replies.own_words import is_small_print
from agents.replies.passages import sentences_of
from agents.replies.signal_rules import is_bare_stop, signals_in
from agents.replies.values import Signal

_QUOTE_MARKS = re.compile(r"^[> \t]+", re.MULTILINE)
_SUBJECT_PARTS = re.compile(r"[:|/\[\]()]| - ")
_OFFER_TO_STOP = any_of(
    r"""
    ^\W{0,3}to (?:stop|opt.?out|unsubscribe)
    (?:reply|text|click|here)~to (?:stop|opt.?out|unsubscribe)
    if you (?:would|wish|want|prefer|no longer|do not); you (?:can|may) (?:opt.?out|unsubscribe)
    unsubscribe\W{1,4}https?
    """
)


def opts_out_in_quote(quoted: str) -> bool:
    text = _QUOTE_MARKS.sub("", without_our_link(without_our_footer(quoted.replace("\r", ""))))
    return any(map(is_bare_stop, text.split("\n"))) or any(map(_asks_to_stop, sentences_of(text)))


def opts_out_in_subject(subject: str) -> bool:
    words = subject.split()
    # A merchant may be called ONE STOP.
    is_shouted = words[:1] == ["STOP"] or (words[-1:] == ["STOP"] and not words[-2].isalpha())
    return is_shouted or any(map(_asks_to_stop, _SUBJECT_PARTS.split(subject)))


def _asks_to_stop(sentence: str) -> bool:
    if is_bare_stop(sentence):
        return True
    if Signal.CEASE_CONTACT not in signals_in(sentence):
        return False
    folded = fold(sentence)
    return not (is_small_print(folded) or _OFFER_TO_STOP.search(folded))
