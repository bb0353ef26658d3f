"""Parts what the customer wrote from quoted mail and from small print."""

import re
from dataclasses import dataclass

from agents.replies.folding import any_of, fold
from agents.replies.footer import without_our_footer
from agents.replies.passages import sentences_of

_QUOTE_HEADER = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?:On|El|Le|Am) (?=[^\n]{0,60}[\d@])[^\n]{4,160}\n?[^\n]{0,80}?"
    r"(?<! I )(?<! we )(?<! you )(?:wrote|escribió|a écrit|schrieb[^\n:]{0,80}) ?:"
    r"|[^\n]{0,120}写道[:：]"
    r"|[-_ ]{2,40}(?:original message|forwarded message|mensaje original|message d'origine"
    r"|ursprüngliche nachricht|原始邮件)[-_ ]{0,40}"
    r"|(?:From|De|Von|发件人) ?[:：][^\n]{1,160}\n"
    r"(?=(?:Sent|Date|To|Subject|Enviado|Envoyé|Gesendet|发送时间)))",
    re.IGNORECASE | re.MULTILINE,
)
_SECRET = "(?:is|are|may be|may contain|contains?)~(?:confidential|privileged)"
_SMALL_PRINT = any_of(
    f"""
    confidentiality (?:notice|note|statement); intended (?:recipient|addressee)s?
    (?:this|the) (?:email|message|communication|transmission|information)~{_SECRET}
    intended (?:solely|only|exclusively) for; attorney.client privilege\\w*
    if you (?:have )?received? (?:this|it)~(?:in error|by mistake)
    unauthori[sz]ed (?:use|review|disclosure|copying|distribution); strictly prohibited
    ^sent from my; ^get outlook for; consider the environment; scanned for viruses
    (?:does not |nothing~)constitutes? legal advice; registered (?:in england|office)
    to unsubscribe (?:from~)?(?:click|visit); to unsubscribe from our; click here to unsubscribe
    unsubscribe (?:here|from our newsletter)
    we will never (?:change|ask|notify|email)~(?:bank|account)
    (?:este|el presente) (?:mensaje|correo)~confidencial\\w*; si no es (?:usted )?el destinatario
    ce (?:message|courriel)~confidentiel\\w*; si vous n'etes pas le destinataire
    diese (?:email|nachricht)~vertraulich\\w*; nicht der richtige adressat; ^enviado desde mi
    ^envoye de mon; ^von meinem \\w+ gesendet
    """,
    "本邮件~(?:保密|机密); ^发自我的",
)
# Small print speaks for a firm. A sentence that speaks for its writer is read, whatever it cites.
_PERSONAL = any_of(
    """
    i; me; my(?! (?:iphone|ipad|samsung|android|phone|galaxy|mobile))
    stop(?! reading); (?:^|we are )not the
    """
)


@dataclass(frozen=True, slots=True)
class Parts:
    sentences: tuple[str, ...]
    quoted: str

    @property
    def own(self) -> str:
        return "\n".join(self.sentences)


def part(text: str) -> Parts:
    text = without_our_footer(text.replace("\r\n", "\n"))
    own, quoted = text, ""
    if header := _QUOTE_HEADER.search(text):
        own, quoted = text[: header.start()], text[header.end() :]
        # Where the quote is marked, the lines between and below are the customer's.
        if quoted.lstrip().startswith(">"):
            own, quoted = f"{own}\n{quoted}", ""
    lines = own.split("\n")
    marked = [line for line in lines if line.lstrip().startswith(">")]
    own = "\n".join(line for line in lines if not line.lstrip().startswith(">"))
    sentences = tuple(s for s in sentences_of(own) if not is_small_print(fold(s)))
    return Parts(sentences, "\n".join([*marked, quoted]))


def is_small_print(folded: str) -> bool:
    return bool(_SMALL_PRINT.search(folded)) and not _PERSONAL.search(folded)
