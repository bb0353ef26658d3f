from contextvars import Context

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.policies import current_policies
from compliance.policy import Policy
from tests.portal.member import Member
from tests.world import HARBOR, Bill, text_of

OWN = {
    "subject": "About invoice {number}",
    "opening": "Morning {contact},\r\n\r\nWe still have {total} open for you.",
    "closing": "Cheers,\r\n{merchant}",
}


def confirm(member, preview, step="save"):
    return member.request("post", preview.path, preview.inputs | {"step": step})


def filled_in(form):
    """Without the blanks that stand before each set of tick boxes."""
    return {name: value for name, value in form.inputs.items() if value}


def word(owner, key="en.friendly", **words):
    data = OWN | words | {"version": words.get("version", current_policies().version)}
    return owner.request("post", f"{owner.url('policy-wording')}?for={key}", data)


def test_every_key_is_on_the_page_and_only_an_owner_can_change_it(world, owner):
    viewer = Member(world, "viewer")
    editor, read_only = owner.open("policy"), viewer.open("policy")

    assert all(f'name="{key}"' in editor.html for key in Policy.model_fields.keys() - {"wording"})
    assert all(field.title in read_only for field in Policy.model_fields.values() if field.title)
    assert "08:00 to 21:00" in read_only
    assert owner.url("policy-change") not in read_only.targets
    for member in (viewer, Member(world, "approver")):
        assert member.post("policy-change", version=0, firm_day=20, step="save").status == 403
        assert word(member).status == 403
    assert "You changed nothing" in owner.post("policy-change", **filled_in(editor))


def test_a_change_is_previewed_and_saved_only_once_confirmed(world, owner):
    world.import_books(
        Bill("1", "500.00", due=-1),
        Bill("2", "9000.00", due=-10, customer="Pike Roofing"),
        Bill("3", "200.00", due=27, customer="Late Ltd"),
    )
    changes = {"friendly_day": 2, "attorney_above": 8000, "auto_send": ["", "friendly"]}

    preview = owner.post("policy-change", version=0, firm_day=30, **changes)

    assert "Friendly reminder 7 days overdue → 2 days overdue" in preview
    assert "1 added 2 dropped 1 moved 1 re-routed 2 with no person, from 0" in preview
    assert "Moved Tue 17 Mar → Thu 12 Mar" in preview
    assert "Pike Roofing In-spot Left to a person" in preview
    assert confirm(owner, preview, "edit").inputs["friendly_day"] == "2"
    assert current_policies().version == 0

    saved = confirm(owner, preview)

    assert current_policies().values == {
        "friendly_day": 2,
        "attorney_above": "8000",
        "auto_send": ["friendly"],
    }
    assert "Version 1" in saved
    assert "Large debts: 40,000 USD → 8,000 USD" in saved


def test_someone_elses_change_is_shown_and_kept(world, owner):
    preview = owner.post("policy-change", version=0, firm_day=21, daily_cap=200)
    world.run("policy", "daily_cap=50")

    again = confirm(owner, preview)

    assert "Daily cap went from 200 reminders to 50 reminders" in again
    assert current_policies().values == {"daily_cap": 50}
    confirm(owner, again)
    assert current_policies().values == {"daily_cap": 50, "firm_day": 21}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"writing_closes": "22:00"}, "End of writing hours: contact is allowed from 08:00"),
        ({"weekly_cap": "8"}, "7 contacts in 7 days"),
        ({"firm_day": "5"}, "“Friendly reminder” must come before “Firm reminder”"),
        ({"writing_days": ""}, "Writing days: Choose at least one"),
    ],
)
def test_a_bad_value_is_explained_and_what_was_typed_is_kept(owner, typed, cause):
    page = owner.post("policy-change", version=0, previewed=0, step="save", plan_days=44, **typed)

    assert cause in page
    assert page.inputs["plan_days"] == "44"
    assert current_policies().version == 0


def test_an_exception_shows_what_is_inherited_and_can_be_removed(world, owner):
    world.import_books(Bill("1", "500.00"), Bill("2", "500.00", customer="Pike Roofing"))
    world.run("policy", "firm_day=25")
    harbor = world.customer()
    form = owner.open("customer-policy", harbor)
    assert "Everyone else: 25 days overdue" in form
    assert "Daily cap" not in form

    preview = owner.post("customer-policy-change", harbor, **filled_in(form), contact="never")
    assert "2 dropped" in preview
    confirm(owner, preview)

    assert current_policies().exceptions == {str(harbor.pk): {"contact": "never"}}
    assert f"{HARBOR} Contact: Never" in owner.open("policy")
    confirm(owner, owner.post("customer-policy-change", harbor, version=2, remove="all"))
    assert current_policies().exceptions == {}


def test_the_queries_do_not_grow_with_cases_exceptions_or_versions(world, owner):
    def queries_with(count):
        world.import_books(*(Bill(str(n), "90.00", customer=f"Shop{n} Ltd") for n in range(count)))
        for n in range(count):
            world.run("policy", "pays_on_day=1", "--customer", f"Shop{n} Ltd")
        owner.open("policy")
        with CaptureQueriesContext(connection) as queries:
            owner.open("policy")
            assert "moved" in owner.post("policy-change", version=1, firm_day=20)
        return len(queries)

    assert queries_with(2) == queries_with(6)


def test_own_words_go_to_customers_of_that_language_where_they_fit(world, owner):
    world.import_books(
        Bill("A-1", "500.00"),
        Bill("B-1", "100.00", customer="Pike Roofing"),
        Bill("B-2", "100.00", customer="Pike Roofing"),
        Bill("C-1", "100.00", customer="Zoe SARL"),
    )
    world.run("customer", "Zoe SARL", "language=fr")

    assert "Saved" in word(owner)
    world.chase()

    mail = {message["To"]: message for message in world.mail()}
    assert mail["ap@harbor.example"]["Subject"] == "About invoice A-1"
    assert f"Morning {HARBOR},\n\nWe still have $500.00 open" in text_of(mail["ap@harbor.example"])
    assert "Morning" not in text_of(mail["ap@pike.example"]) + text_of(mail["ap@zoe.example"])
    assert "nothing to put for {number}" in world.stored_case("Pike Roofing").drafts.get().reasoning
    assert "Morning" in world.attempt("policy").out
    assert "Saved" in word(owner, subject="", opening="", closing="")
    assert current_policies().values == {}


@pytest.mark.parametrize(
    "opening",
    [
        "Pay {total} or we will have you arrested.",
        "You owe $99.00.",
        "Hello {custmer}, {total} is open.",
        "Hello {customer.__class__}, {total} is open.",
    ],
)
def test_words_that_the_guard_refuses_are_not_saved(owner, opening):
    assert "Nothing was saved" in word(owner, opening=opening)
    assert current_policies().version == 0


def test_each_real_draft_is_checked_again(world):
    world.import_books(Bill("1", "500.00"))
    threat = '{"en.friendly": {"opening": "Pay {total} or we will have you arrested."}}'
    world.run("policy", f"wording={threat}")

    world.chase()

    [message] = world.mail()
    assert "arrested" not in text_of(message)
    assert "wording" in world.refusal("policy", "wording=nonsense")


def test_own_words_do_not_overwrite_a_change_unseen(world, owner):
    world.run("policy", "firm_day=20")

    assert "Someone changed the policy" in word(owner, version=0)
    assert current_policies().version == 1


@pytest.mark.parametrize("email", ["pre_notice", "friendly", "firm", "thank_you"])
def test_the_example_follows_the_typing_and_saves_nothing(owner, email):
    path = f"{owner.url('policy-wording')}?for=de.{email}"
    typed = {"version": 0, "closing": "Bis bald, {merchant}"}

    example = Context().run(owner.client.post, path, typed, headers={"HX-Request": "true"}).text

    assert "Bis bald, Northwind Supply" in example
    assert "The guard passes" in example
    assert current_policies().version == 0
