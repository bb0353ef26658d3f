"""What staff see of the agents, and how they steer them."""

import pytest

from accounts.policies import current_policies
from agents.asking import Completion
from cases.models import Document
from outreach.models import Draft, Mailbox
from outreach.replies.addresses import logging_address
from tests.backoffice.staff import url
from tests.intake.papers import invoice_pdf, saved
from tests.world import Bill


class DownModel:
    name = "acme-large"

    def complete(self, question):
        return Completion("", tokens_in=1200, tokens_out=34, failure="It timed out.")


@pytest.fixture
def coach_is_down(settings, monkeypatch):
    model = {"vendor": "openai", "name": DownModel.name, "key": "sk-secret", "url": "secret-url"}
    settings.DUNWELL_MODELS = {"tone_coach": model}
    monkeypatch.setattr("outreach.models_in_use.connect", lambda **_: DownModel())


def instruct_all(person, instruction, **more):
    ids = list(Draft.objects.filter(status="pending").values_list("pk", flat=True))
    data = {"_selected_action": ids, "confirmed": "1", "instruction": instruction, **more}
    return person.post("drafts", action="revise", **data)


def test_the_card_shows_the_coach_the_engine_the_label_and_the_pdf(world, approver):
    world.import_books(Bill("INV-1001", "1000.00"))
    pdf = invoice_pdf()
    world.run("import", saved(world, pdf, "invoice.pdf"))
    world.tick()

    page = approver.open("draft", world.draft())

    for shown in ("The Tone Coach passes it", "by templates", "Label Too new", "INV-1001.pdf"):
        assert shown in page
    assert page.offers("document", Document.objects.get())
    download = approver.client.get(url("document", Document.objects.get()))
    assert download.content == pdf
    assert download["Content-Disposition"].startswith("attachment")
    assert " ".join(world.draft().opening.split()) in approver.open("drafts")


@pytest.mark.parametrize(("outcome", "said"), [("block", "too hard"), ("too_soft", "too soft")])
def test_the_coachs_objection_is_on_the_card_and_in_the_queue(approver, draft, outcome, said):
    Draft.objects.update(stored_review={"outcome": outcome, "reasoning": "Say <why>."})

    assert f"The Tone Coach finds it {said} Say <why>." in approver.open("draft", draft)
    assert f"Coach: {said}" in approver.open("drafts")


def test_a_reminder_that_offers_a_plan_says_so(world, approver):
    world.import_books(Bill("INV-1001", "900.00", gross="1200.00", due=-40))
    world.run("policy", "already_chased=true")
    approver.post("customer-label", world.customer(), label="slow_payer", reason="Always late.")
    world.tick()

    page = approver.open("draft", world.draft())

    assert "Firm reminder, with a plan offer" in page
    assert "$300.00" in page
    assert "with a plan offer" in approver.open("drafts")


def test_a_failed_model_shows_on_the_card_in_the_ledger_and_in_settings(
    world, owner, coach_is_down, draft
):
    assert "The Tone Coach was unavailable" in owner.open("draft", draft)
    failures = owner.open("ledger", show="failures")
    assert all(text in failures for text in ("It timed out.", "acme-large", "1,234 tokens"))
    page = owner.open("decision", world.ledger("model.failed")[0])
    for shown in ("What went wrong It timed out.", "Prompt version", "Latency", "1200 in, 34 out"):
        assert shown in page
    settings = owner.open("merchant", world.merchant)
    assert "Tone Coach acme-large" in settings
    assert "1,234 of 5,000,000" in settings
    assert "secret" not in settings.html


def test_an_instruction_rewrites_a_draft_and_one_not_followed_is_kept(world, approver, draft):
    assert approver.open("draft-revise", draft).offers("draft-instruct", draft)
    refused = approver.post("draft-instruct", draft, instruction="In rhyme")
    assert "Nothing changed" in refused
    assert refused.inputs["instruction"] == "In rhyme"

    page = approver.post("draft-instruct", draft, instruction="warmer, and mention the reorder")

    assert page.path == url("draft", world.draft())
    assert "the reorder" in world.draft().body


def test_an_instruction_in_bulk_is_capped(world, approver):
    world.import_books(*(Bill(f"N-{n}", "90.00", customer=f"Inn{n} Ltd") for n in range(11)))
    world.tick()
    assert "Select fewer" in instruct_all(approver, "warmer")
    approver.post("draft-reject", Draft.objects.first())
    assert "not both" in instruct_all(approver, "warmer", sentence="Thanks.")

    assert "Revised 10 drafts" in instruct_all(approver, "mention the reorder")
    assert all("the reorder" in draft["body"] for draft in world.drafts())


def test_the_owner_lets_a_stage_go_by_itself(world, owner):
    chosen = {"auto_send": ["friendly"], "voice": "Plain.", "monthly_tokens": 5_000_000}
    assert "voice" in owner.post("merchant-agents", world.merchant, **chosen | {"voice": "x" * 601})
    assert current_policies().version == 0

    assert "Go by themselves Friendly" in owner.post("merchant-agents", world.merchant, **chosen)

    assert current_policies().values == {"auto_send": ["friendly"], "voice": "Plain."}
    world.import_books(Bill("INV-1001", "480.00"))
    world.tick()
    assert "No person approved it" in owner.open("draft", Draft.objects.get())
    assert "With no person" in owner.open("drafts", show="all")
    owner.post("merchant-agents", world.merchant, monthly_tokens=0)
    assert current_policies().values == {"monthly_tokens": 0}


def test_settings_say_how_replies_arrive(world, owner, settings):
    assert "No mailbox is connected" in owner.open("merchant", world.merchant)
    settings.DUNWELL_INBOUND_DOMAIN = "in.example"
    Mailbox.objects.create(merchant=world.merchant, encrypted_url="secret", read_at=world.now)

    page = owner.open("merchant", world.merchant)

    assert "last read on 11 Mar 2026, 11:00" in page
    assert logging_address(world.merchant.pk) in page
    assert "secret" not in page.html


def test_a_label_is_chosen_overridden_and_handed_back(world, approver, draft):
    customer = world.customer()

    page = approver.post("customer-label", customer, label="slow_payer", reason="Always late.")
    assert "Slow payer A person chose it. Always late." in page

    (row,) = world.ledger("label.chosen")
    approver.post("decision-override", row, answer="reliable_payer", reason="Wrong customer.")
    assert world.customer().label == "reliable_payer"

    approver.post("customer-label", customer, label="investigator", reason="Let it be.")
    assert not world.customer().label_is_chosen


@pytest.mark.parametrize("kind", ["reply", "plan", "conversation", "escalated", "books_disagree"])
def test_a_person_cannot_place_a_hold_that_only_rules_place(world, approver, draft, kind):
    page = approver.post("customer-hold", world.customer(), kind=kind, reason="Because.")

    assert "not one of the available choices" in page
