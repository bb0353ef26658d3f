"""Reduces text to what a reader sees, so that spelling tricks hide nothing from the rules."""

import re
import unicodedata

_LOOK_ALIKES = {
    **dict(zip("аеорсухіјѕԁԛԝһӏкмнтв", "aeopcyxijsdqwhlkmhtb", strict=True)),  # Cyrillic
    **dict(zip("αβεζηικμνορτυχϲ", "abezhikmvoptuxc", strict=True)),  # Greek
    **dict(zip("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnoprstuvwyz", strict=True)),
    **dict(zip("ıɑɡłøđ", "iaglod", strict=True)),
    **dict.fromkeys("‘’ʼ`", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    "Ν": "n",
    "Υ": "y",
}
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
_CHINESE_COMMA = re.compile(r"，(?!\d{3}(?!\d))")
_ODD_SPACE = re.compile(r"\s{2,}|[^\S \n]")


class _Visible(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        unseen = unicodedata.category(char) in ("Cf", "Mn", "Me", "Cc", "Co") and not char.isspace()
        self[code] = "" if unseen or char in _BLANK_LETTERS else char.replace("ß", "ss")
        return self[code]


class _Plain(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char.isdecimal():
            self[code] = str(unicodedata.decimal(char))
        else:
            base = unicodedata.normalize("NFD", char.lower())[0]
            self[code] = _LOOK_ALIKES.get(char) or _LOOK_ALIKES.get(base, base)
        return self[code]


_VISIBLE = _Visible()
_PLAIN = _Plain()


def visible(text: str) -> str:
    """NFKC, with no invisible characters and no runs of white space. Fit to quote."""
    if not text.isascii():
        # NFKC would make this comma one that joins two figures into one.
        text = unicodedata.normalize("NFKC", _CHINESE_COMMA.sub(", ", text))
    return _ODD_SPACE.sub(_tidy_space, text.translate(_VISIBLE))


def fold(text: str) -> str:
    """Lower case, without accents or look-alikes. Every character keeps its position."""
    return text.lower() if text.isascii() else text.translate(_PLAIN)


def _tidy_space(run: re.Match[str]) -> str:
    return "\n" * min(run[0].count("\n"), 2) or " "
