import json
import random

import pytest

from agents.replies.automatic import read_automatic
from outreach.mail.reading import UnreadableEmail, read_email
from tests.outreach.replies.test_receiving import BOUNCE
from tests.world import SHARED

SAMPLES = SHARED / "data/mail"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text()) if SAMPLES.is_dir() else {}
HEAD = "From: Dana <AP@harbor.example>\nSubject: Re: hi\n"


def text_of(body, head=HEAD, encoding="utf-8"):
    return read_email(f"{head}\n{body}".encode(encoding)).text


@pytest.mark.parametrize("name", EXPECTED)
def test_real_mail(name):
    email, right = read_email((SAMPLES / name).read_bytes()), EXPECTED[name]

    assert email.type == right["kind"]
    assert email.text == right.get("new_text", email.text)
    if email.type == "auto_reply":
        assert not read_automatic(email.text).value.must_stop
    if email.type in ("hard_bounce", "complaint"):
        assert list(email.failed_recipients) == right.get("recipients", [])


@pytest.mark.parametrize(
    "quote",
    [
        "On Wed, Mar 11, 2026 at 9:14 AM Northwind <a@n.example>\nwrote:\n\n> Old",
        "Am 11.03.2026 um 09:14 schrieb Northwind <a@n.example>:\n> Old",
        "Le 11 mars 2026 à 09:14, Northwind <a@n.example> a écrit :\n> Old",
        "El mié, 11 mar 2026 a las 9:14, Northwind (<a@n.example>) escribió:\nOld",
        "在 2026年3月11日 09:14，Northwind 写道：\nOld",
        "________________________________\nFrom: Northwind\nSent: Wednesday\nTo: Dana\n\nOld",
        "Von: Northwind\nGesendet: Mittwoch\n\nOld",
        "-----Original Message-----\nOld",
    ],
)
def test_quoted_mail_is_set_aside_and_kept(quote):
    email = read_email(f"{HEAD}\nOn 20 March we will pay.\n\n{quote}\n".encode())

    assert (email.text, "Old" in email.quoted) == ("On 20 March we will pay.", True)


def test_words_between_and_below_the_quotes_are_the_writers():
    assert text_of("> Can you pay?\nNo.\n> Why?\nWe are bankrupt.\n") == "No.\nWe are bankrupt."


@pytest.mark.parametrize(
    ("charset", "encoding"), [("iso-8859-1", "latin-1"), ("utf-8", "cp1252"), ("nonsense", "utf-8")]
)
def test_a_right_wrong_or_unknown_character_set(charset, encoding):
    head = f"{HEAD}Content-Type: text/plain; charset={charset}\n"

    assert text_of("Déjà payé", head, encoding) == "Déjà payé"


def test_a_persons_word_on_an_undelivered_parcel_is_no_bounce():
    assert (
        read_email(f"{HEAD}\nThe goods could not be delivered: address unknown.".encode()).type
        == "reply"
    )


def test_a_display_name_cannot_pass_for_the_address():
    assert (
        read_email(b'From: "ap@harbor.example" <thief@evil.example>\n\nHi').sender
        == "thief@evil.example"
    )


def test_damaged_mail_is_read_or_refused_but_never_crashes():
    chance, whole = random.Random(1), BOUNCE.format(status="5.1.1").encode()
    outcomes = set()
    for _ in range(400):
        damaged = bytearray(whole[: chance.randint(1, len(whole))])
        for _ in range(chance.randint(0, 12)):
            damaged[chance.randrange(len(damaged))] = chance.choice(b'\0\n\xff=?<>;:"')
        try:
            email = read_email(bytes(damaged))
        except UnreadableEmail:
            continue
        outcomes.add(email.type)
        assert b"\0" not in f"{email.sender}{email.subject}{email.text}".encode()
    assert {"reply", "hard_bounce"} <= outcomes
