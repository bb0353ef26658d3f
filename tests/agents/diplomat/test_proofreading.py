import pytest

from agents.diplomat.deciding import Brief
from agents.diplomat.facts import Words
from agents.diplomat.proofreading import faults_in
from agents.diplomat.templates import write_from_template
from rehearsal.evals.common_facts import FACTS

WHY = "The oldest debt not on hold, INV-1042, is 30 days overdue. The first reminder is friendly."
LETTER = {
    "subject": "Invoice INV-1042",
    "opening": "Hi Dana,\n\nWe hope spring is busy. Could you send the $8,400.00 that is open?",
    "closing": "If you have already paid, thank you!\n\nNorthwind Supply",
}


def faults(words, locale="en_US"):
    facts = FACTS.model_copy(update={"locale": locale})
    return " ".join(faults_in(words, Brief(facts=facts, why_due=WHY)))


@pytest.mark.parametrize("locale", ["en_US", "es_ES", "fr_FR", "de_DE", "zh_CN"])
def test_a_real_letter_has_no_fault_in_any_language(locale):
    assert faults(write_from_template(FACTS.model_copy(update={"locale": locale})), locale) == ""
    assert faults(Words(**LETTER)) == ""


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"opening": "$8,400.00"}, "whole sentences"),
        ({"opening": "Hello there, we do hope that all is well with you this spring."}, "the sum"),
        ({"closing": "Best, Sam"}, "Sign the closing"),
        ({"subject": "][ [Your name]"}, "no brackets"),
        ({"subject": "April 15, 2026"}, "no figure or date"),
        ({"subject": "They just paid the invoice."}, "No payment"),
        ({"subject": "The customer is late"}, "not about them"),
        ({"subject": WHY.replace("30", "some")}, "Do not copy"),
    ],
)
def test_what_a_weak_model_writes_is_sent_back(change, fault):
    assert fault in faults(Words(**LETTER | change))


def test_so_is_the_wrong_language():
    assert "whose code is fr" in faults(Words(**LETTER), "fr_FR")
