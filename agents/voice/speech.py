"""Makes recognised speech look enough like writing for the reply reader's rules."""

import re

from agents.replies.folding import any_of, fold

_DAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow"
    r"|(?:twenty |thirty )?(?:first|second|third|[a-z]+(?<!mon)(?<!wi)(?<!bo)(?<!wor)th)|\d\d?\w\w)"
)
_TIDYING = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"(?<!\d)[.,]|[.,](?!\d)|[!?;:\"…—]|(?<=[a-z])-(?=[a-z])", " "),
        (r"(?<![\w'])(?:uh huh|mm ?hmm?|mhm+|yea|yeh|yah|ya|yep|yup|yeah|aye)(?![\w'])", "yes"),
        (r"\b(?:nope|nah|uh uh)\b", "no"),
        (r"\b(?:okay|alright|all right|okey)\b", "ok"),
        (r"\b(?:u+[hm]+|er+m?|a+h+|h+m+|mm+|(?<!do )(?<!if )(?<!let )you know(?! what))\b", " "),
        (r"\s+", " "),
        (r"\b([a-z']+)(?<!no)(?: \1\b)+", r"\1"),
        (r"\b(it|that|there|what|he|she|who)s\b", r"\1 is"),
        (r"\bnow's\b", "now is"),
        (r"\bim\b", "i am"),
        (r"\bany more\b(?! (?:calls|money|than|time))", "anymore"),
        (r"\blet'?s\b", "let us"),
        (r"\b(i|we|you|that|it)'d\b", r"\1 would"),
        (r"\bgotta\b", "have to"),
        (r"\blemme\b", "let me"),
        (r"\bgimme\b", "give me"),
    )
]
# Without a full stop, the "no" of "no we filed for bankruptcy" would deny the bankruptcy.
_CLAUSE_START = re.compile(
    r"(?<!,)(?<!\bdo)(?<!\bcan)(?<!\bcould)(?<!\bif)(?<!\bwhat)(?<!\blike)(?<!\bsaying)"
    r" (?=(?:i|we|they|let us|make (?:it|that)|(?:how|what) about|it (?:is|will|was)"
    r"|you (?:can|will|need|have|should)"
    r"|(?:the|my|our) (?:\w+ ){1,2}(?:is|was|has|filed|went|said|told|will))\b)"
    r"|(?<=\bno) (?=(?:the|my|our|it|that|this|she|he|you|just|please"
    r"|talk|call|speak|stop|filed)\b)"
)
_RULED_OUT_DAY = re.compile(rf"\b(not (?:[a-z]+ ){{0,3}}?{_DAY}) (?!of |the )")
_CORRECTING_NO = re.compile(r"\bno (?!problem|later|worries|more|money|way|sooner|earlier)")


def spoken(phrases: str) -> re.Pattern[str]:
    """As `any_of`, but a line that starts with `|` goes on from the one above."""
    return any_of(re.sub(r"\n *(?=\|)", "", phrases))


def tidied(utterance: str) -> str:
    """Folded, without punctuation, fillers or stutters."""
    text = fold(utterance)
    for pattern, words in _TIDYING:
        text = pattern.sub(words, text)
    return text.strip()


def in_clauses(tidy: str) -> str:
    return _CLAUSE_START.sub(", ", tidy)


def with_corrections(tidy: str) -> str:
    """Marks off "not Friday" and "no", so that what follows them is what is meant."""
    return _CORRECTING_NO.sub("no, ", _RULED_OUT_DAY.sub(r"\1, ", in_clauses(tidy)))
