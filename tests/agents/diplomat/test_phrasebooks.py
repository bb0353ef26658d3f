from datetime import date
from string import Formatter

import pytest

from agents.diplomat.facts import Facts, Line, Purpose, Sender
from agents.diplomat.instructions import follow_instruction
from agents.diplomat.phrasebook import languages, locale_for, phrasebook
from agents.diplomat.templates import write_from_template
from agents.tone_coach.review import review_draft
from compliance.guard import check_wording
from compliance.policy import Policy
from compliance.vocabulary import CustomerKind, MessageKind, Stage
from outreach.guarding import wording_of
from tests.world import HARBOR, Bill, text_of

DUE = date(2026, 2, 9)
ONE = Line(invoice_id=1, number="INV-1042", outstanding=1_234_567_50, gross=2_000_000_00, due=DUE)
SHAPES = [
    (ONE,),
    (ONE, ONE.model_copy(update={"number": "7"})),
    (Line(invoice_id=1, outstanding=5, gross=0),),
]
MESSAGES = [
    {"stage": Stage.PRE_NOTICE, "today": date(2026, 2, 3)},
    {"stage": Stage.FRIENDLY},
    {"stage": Stage.FRIENDLY, "follows_part_payment": True},
    {"stage": Stage.FRIENDLY, "promised_for": date(2026, 3, 2)},
    {"stage": Stage.FIRM, "last_reminder_on": date(2026, 3, 2)},
    {"stage": Stage.FIRM, "is_private_person": True},
    {"kind": MessageKind.THANK_YOU},
    {"kind": MessageKind.WELFARE_NOTE, "purpose": Purpose.WELFARE_NOTE, "lines": ()},
    *({"kind": MessageKind.ANSWER, "purpose": p} for p in Purpose if p != Purpose.WELFARE_NOTE),
]


@pytest.mark.parametrize("language", sorted(languages()))
def test_each_language_has_every_phrase_with_the_same_facts_in_it(language):
    def fields(book):
        return {
            key: {part[1] for part in Formatter().parse(text)} - {None}
            for key, text in book.phrases.items()
        }

    assert fields(phrasebook(language)) == fields(phrasebook("en"))


@pytest.mark.parametrize(
    ("language", "country", "currency"),
    [
        ("en", "US", "USD"),
        ("en", "IN", "INR"),
        ("en", "ZA", "ZAR"),
        ("en", "JP", "JPY"),
        ("es", "ES", "EUR"),
        ("es", "MX", "MXN"),
        ("fr", "FR", "EUR"),
        ("fr", "CA", "USD"),
        ("de", "DE", "EUR"),
        ("de", "CH", "CHF"),
        ("zh", "CN", "CNY"),
        ("zh", "TW", "USD"),
    ],
)
def test_the_guard_and_the_tone_coach_pass_every_template(language, country, currency):
    usual = {
        "kind": MessageKind.REMINDER,
        "today": date(2026, 3, 11),
        "locale": locale_for(language, country),
        "currency": currency,
        "sender": Sender(name="Northwind Supply", email="a@northwind.example"),
        "customer": HARBOR,
        "pay_link": "https://pay.example/p/x",
    }
    for facts in (Facts(**usual | {"lines": lines} | m) for lines in SHAPES for m in MESSAGES):
        versions = [write_from_template(facts)]
        if facts.stage:
            versions += [
                follow_instruction(tone, versions[0], facts)[0] for tone in ("warmer", "firmer")
            ]
        for words in versions:
            wording = wording_of(words, facts)
            kind = CustomerKind.CONSUMER if facts.is_private_person else CustomerKind.BUSINESS
            assert check_wording(wording, policy=Policy(), customer_kind=kind).reason == "", words
            assert review_draft(wording, policy=Policy()).value.outcome == "pass", words


@pytest.mark.parametrize(
    ("details", "line"),
    [
        (["language=German", "country=de"], "Rechnung 1001, fällig am 1. März 2026: 1.234,50\xa0€"),
        (
            ["language=es", "country=ES"],
            "Factura 1001, vencimiento: 1 de marzo de 2026: 1.234,50\xa0€",
        ),
        (["language=fr"], "Facture 1001, échéance le 1 mars 2026: 1\u202f234,50\xa0€"),
        (["language=zh-CN"], "发票 1001, 到期日 2026年3月1日: €1,234.50"),
        (["language=it"], "Invoice 1001, due March 1, 2026: €1,234.50"),
    ],
)
def test_a_customer_is_written_to_in_their_language(world, details, line):
    world.import_books(Bill("1001", "1234.50", currency="EUR"))
    world.run("customer", HARBOR, *details)

    world.chase()

    assert line in text_of(world.mail()[0])
