"""Our own offer to stop, which comes back in most replies and is not the customer's request."""

import re

_OFFERS = (
    "If this reached the wrong person, or you would like these emails to stop, reply and tell us.",
    "Si este mensaje no es para usted, o prefiere no recibir estos correos, responda y díganoslo.",
    "Si ce message ne vous est pas destiné, ou si vous ne souhaitez plus recevoir ces e-mails, "
    "dites-le-nous en réponse.",
    "Wenn diese Nachricht nicht für Sie bestimmt ist oder Sie diese E-Mails nicht mehr erhalten "
    "möchten, antworten Sie uns bitte kurz.",
    "如本邮件发错了人，或您不想再收到此类邮件，请回复告知。",
)
_LINKS = (
    "Stop these emails",
    "Dejar de recibir estos correos",
    "Ne plus recevoir ces e-mails",
    "Diese E-Mails abbestellen",
    "不再接收此类邮件",
)
_BREAK = r"[\s>]{1,12}"  # a mail program may wrap and quote a line anywhere


def _either(lines: tuple[str, ...]) -> str:
    return "|".join(_BREAK.join(map(re.escape, line.split())) for line in lines)


_FOOTER = re.compile(rf"(?:{_either(_OFFERS)})(?:[\s>\[]{{0,12}}(?:{_either(_LINKS)}))?")
_LINK = re.compile(rf"(?:{_either(_LINKS)})(?=[ \t]{{0,9}}(?:$|[:：<(\]]|http))", re.MULTILINE)


def without_our_footer(text: str) -> str:
    return _FOOTER.sub("", text)


def without_our_link(quoted: str) -> str:
    """For quoted mail only. Above the quote, the link's words are the customer's own."""
    return _LINK.sub("", quoted)
