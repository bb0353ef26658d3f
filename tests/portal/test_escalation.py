from datetime import timedelta

import pytest

from cases.charges import claim_charges
from cases.charges_settings import confirm_contract_basis
from cases.contracts import confirm_term
from cases.models import ContractTerm, Customer, Document, WorkItem
from outreach.escalation.specialist import join
from outreach.models import Draft
from tests.fakes.models import TOKENS_IN, FakeClaude
from tests.portal.escalated import download, escalated, sign_contract, words_in
from tests.portal.member import Member
from tests.world import Bill


def test_the_specialist_joins_once_for_each_debt_and_asks_a_person(world):
    case = escalated(world)
    join(case_id=case.pk, now=world.now)

    [row] = world.ledger("specialist.joined")
    assert row.output == {"jurisdiction": "texas"}
    assert "confirmed governing law is that of Texas" in row.text.reasoning
    assert "Next steps" in WorkItem.objects.get(subject=f"specialist:{case.pk}").summary

    world.import_books(Bill("INV-8", "5000.00", due=-70))
    join(case_id=case.pk, now=world.now)
    assert len(world.ledger("specialist.joined")) == 2


def test_before_it_joins_the_page_says_so_and_offers_only_the_file(world, owner):
    world.import_books(Bill("INV-7", "8000.00"))
    sign_contract(world)
    case = world.stored_case()

    assert owner.url("case-escalation", case) in owner.open("case", case).targets
    page = owner.open("case-escalation", case)
    assert "The Specialist has not joined" in page
    assert "no sooner than day 65" in page
    assert "Claimant" not in page
    assert owner.url("case-hand-off", case) in page.targets
    assert "has not joined this case" in owner.open("case-demand", case)
    assert "has not joined this case" in owner.post("case-final-notice", case)


def test_an_aaa_clause_gives_the_demands_contents_from_todays_figures(world, owner):
    case = escalated(world)
    world.pay("500.00", reference="INV-7")

    page = owner.open("case-escalation", case)
    pdf = words_in(download(owner, "get", "case-demand", case))

    for text in (page, pdf):
        assert "Expedited Procedures. $7,500.00 is within" in text
        assert "binding arbitration before the American Arbitration Association" in text
        assert "Their postal address and phone number." in text
        assert "Look it up in the AAA's current fee schedule." in text
        assert "not legal advice" in text
    assert "Small claims" not in page


def test_claimed_interest_counts_once_and_is_written_off_with_its_invoice(world, owner):
    case = escalated(world, "99000.00", due=-73)  # a fifth of a year, at 18%
    confirm_contract_basis(customer_id=case.customer_id, **world.by_operator)
    claim_charges(case_id=case.pk, as_of=world.today, **world.by_operator)

    page = owner.open("case-escalation", case)

    assert "$99,000.00, plus $3,564.00 in interest and fees" in page
    assert "That leaves interest and fees out. Not checked against a source" in page
    assert "$102,564.00 on 1 overdue invoice" in owner.open("case-write-off", case)
    owner.post("case-write-off", case, reason="Gone away.")
    assert world.stored_case().outstanding == 0


def test_a_consumers_demand_takes_the_consumer_rules(world, owner):
    case = escalated(world)
    Customer.objects.update(kind="consumer")

    page = owner.open("case-escalation", case)

    assert "Consumer Rules. The customer is marked as a consumer. Not checked" in page


def test_a_clause_counts_from_the_moment_it_is_confirmed(world, owner):
    case = escalated(world, but=["arbitration"])
    page = owner.open("case-escalation", case)
    assert ("nobody has confirmed" in page, "Claimant" in page) == (True, False)

    confirm_term(term_id=ContractTerm.objects.get(name="arbitration").pk, **world.by_operator)

    assert "Claimant" in owner.open("case-escalation", case)


def test_another_bodys_clause_is_said_to_be_so(world, owner):
    case = escalated(world, forum="JAMS")

    page = owner.open("case-demand", case)

    assert "names JAMS, not the AAA" in page
    assert "Claimant" not in page


@pytest.mark.parametrize(
    ("law", "amount", "currency", "said"),
    [
        ("California", "6250.00", "USD", "Within the limit"),
        ("California", "6250.01", "USD", "fits only if you claim as an individual"),
        ("California", "12500.01", "USD", "Over the limit"),
        ("New York", "8000.00", "USD", "commercial claims"),
        ("Texas", "8000.00", "EUR", "Your claim is in EUR"),
        ("Oregon", "8000.00", "USD", "Limit unknown"),
    ],
)
def test_with_no_clause_it_says_whether_the_sum_fits_small_claims(
    world, owner, law, amount, currency, said
):
    case = escalated(world, amount, currency=currency, law=law, forum="")

    page = owner.open("case-escalation", case)

    assert said in page
    assert all(option in page for option in ("A lawyer", "An agency", "Writing it off"))


def test_the_limitation_date_is_marked_unchecked_and_ends_the_options(world, owner):
    case = escalated(world, law="New York", forum="")
    Customer.objects.update(region="NY")
    page = owner.open("case-escalation", case)
    assert "31 December 2029" in page
    assert "(New York). Not checked against a source" in page

    world.wait(days=4 * 365)

    page = Member(world).open("case-escalation", case)
    assert ("seems to have passed" in page, "Small claims" in page) == (True, False)


@pytest.mark.parametrize("kind", ["welfare", "bankruptcy"])
def test_a_grave_hold_takes_every_step_off_the_page(world, owner, kind):
    case = escalated(world)
    world.hold(kind)

    page = owner.open("case-demand", case)

    assert f"{kind.capitalize()} hold:" in page
    assert "Claimant" not in page
    assert "Small claims" not in page


def test_an_owner_writes_off_what_is_overdue_and_no_more(world, owner, approver):
    case = escalated(world, forum="")
    world.import_books(*world.books, Bill("INV-9", "100.00", due=20))

    assert approver.post("case-write-off", case, reason="Gone away.").status == 403
    assert "$8,000.00 on 1 overdue invoice" in owner.open("case-write-off", case)
    owner.post("case-write-off", case, reason="Gone away.")

    assert world.outstanding() == "100.00"
    assert WorkItem.objects.get(subject=f"specialist:{case.pk}").closed_at


@pytest.fixture
def demanded(world):
    """A silent customer, chased until the Specialist joins."""
    world.import_books(Bill("INV-7", "8000.00", due=-70))
    sign_contract(world)
    for _ in range(8):
        world.move_to(world.today + timedelta(days=7))
        world.import_books(*world.books)
        world.chase()
        if world.ledger("specialist.joined"):
            return world.stored_case()
    pytest.fail(f"The Specialist did not join after {world.stages()}.")


def outwait_the_letter(world):
    deadline = Draft.objects.get(stage="demand_letter", status="sent").facts.letter.deadline
    world.move_to(deadline + timedelta(days=1))
    world.import_books(*world.books)
    return Member(world)


def notice_text():
    facts = Draft.objects.get(stage="specialist").facts
    return words_in(bytes(Document.objects.get(pk=facts.attachments[0].document_id).content))


def test_the_final_notice_waits_for_the_intent_and_the_deadline(world, demanded):
    owner = Member(world)
    assert "must first record that you intend" in owner.post("case-final-notice", demanded)
    owner.post("case-intent", demanded, steps=["arbitration"])
    assert "Wait until that has passed" in owner.post("case-final-notice", demanded)
    button = owner.url("case-final-notice", demanded)
    assert button not in owner.open("case-escalation", demanded).targets

    owner = outwait_the_letter(world)
    assert button in owner.open("case-escalation", demanded).targets
    assert "The final notice is drafted" in owner.post("case-final-notice", demanded)

    assert (world.draft().status, world.draft().engine) == ("pending", "templates")
    assert "we intend to file a demand for arbitration" in notice_text()
    assert "Final notice: $8,000.00 by" in notice_text()


@pytest.mark.parametrize(
    ("added", "is_kept"), [("Thank you kindly.", True), ("Our attorneys will call.", False)]
)
def test_claudes_polish_is_logged_and_kept_only_if_it_changes_nothing(
    world, demanded, give_model, added, is_kept
):
    claude = give_model("specialist", FakeClaude)
    claude.says(
        lambda data: {"paragraphs": [*data["paragraphs"][:2], f"{data['paragraphs'][2]} {added}"]}
    )
    owner = outwait_the_letter(world)
    owner.post("case-intent", demanded, steps=["arbitration"])

    owner.post("case-final-notice", demanded)

    assert (added in notice_text()) is is_kept
    [call] = world.ledger("notice.written" if is_kept else "model.failed")
    assert (call.actor, call.tokens_in) == ("specialist", TOKENS_IN)


def test_claude_is_not_asked_once_the_tokens_are_spent(world, demanded, give_model):
    claude = give_model("specialist", FakeClaude)
    world.run("policy", "monthly_tokens=0")
    owner = outwait_the_letter(world)
    owner.post("case-intent", demanded, steps=["arbitration"])

    owner.post("case-final-notice", demanded)

    assert (claude.asked, world.draft().engine) == ([], "templates")
