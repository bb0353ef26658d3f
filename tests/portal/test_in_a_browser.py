"""The portal in Chromium: the whole way from sign-up to a paid invoice, and every page's access."""

import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import get_resolver
from playwright.sync_api import expect

from accounts.sign_in import sign_in_link
from tests.browser import PHONE, browser_page
from tests.checkout.payer import Payer
from tests.fakes.stripe import OWN_KEY, stripe_api  # noqa: F401
from tests.portal.test_account import PASSWORD, code_in
from tests.walking import fill_everything, walk
from tests.world import Bill, text_of

pytestmark = pytest.mark.django_db(transaction=True)

EXPORT = b"""Customer,Email,Invoice,Due Date,Open Balance
Alder Inn,ap@alder.example,INV-7,2026-02-20,480.00
Birch Bakery,ap@birch.example,INV-8,2026-02-22,75.00
"""


@pytest.fixture
def site(live_server, new_world, settings, tasks_run_at_once):
    settings.DUNWELL_BASE_URL, settings.DUNWELL_HAS_PUBLIC_URL = live_server.url, True
    return live_server.url


def press(page, name):
    page.locator("a, button").filter(has_text=re.compile(rf"^\s*{name}")).first.click()
    page.wait_for_load_state()


def sign_out(page):
    press(page, "Sign out")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Sign in")


def test_from_sign_up_to_a_paid_invoice(site, settings, mail_server, stripe_api):  # noqa: F811
    settings.STRIPE_SECRET_KEY = ""
    stripe_api.open_account(OWN_KEY)

    def last_to(address):
        return [message for message in mail_server.messages if address in message["To"]][-1]

    def link_in(message):
        return re.search(r"http://\S+", text_of(message))[0]

    with browser_page() as page:
        main = page.get_by_role("main")

        # The owner signs up, imports, and approves a first reminder in the dry run.
        page.goto(site)
        page.locator("a[href*=signup]").click()
        page.get_by_label("Email").fill("kim@quay.example")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Create the account")
        page.locator("[name=code]").fill(code_in(last_to("kim@quay.example")))
        page.keyboard.press("Enter")
        page.get_by_label("Business name").fill("Quay Prints")
        page.get_by_label("Time zone").select_option("America/New_York")
        press(page, "Continue")
        file = {"name": "open.csv", "mimeType": "text/csv", "buffer": EXPORT}
        page.locator("[name=files]").set_input_files(file)
        expect(main).to_contain_text("$555.00")
        press(page, "Looks right")
        expect(main).to_contain_text("2 messages are ready for you")
        press(page, "Approvals")
        page.get_by_role("link", name="Alder Inn").click()
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("status").first).to_contain_text("Approved")

        # They take cards, prove their address, go live, and invite a colleague.
        press(page, "Settings")
        press(page, "Payments")
        press(page, "Enter your Stripe key")
        page.get_by_label("Secret key").fill(OWN_KEY)
        page.keyboard.press("Enter")
        expect(main).to_contain_text("Stripe account")
        page.goto(f"{site}/m/quay-prints/setup/sender/")
        press(page, "Add your postal address")
        page.get_by_label("Postal address").fill("1 Quay Street, Portland, ME")
        press(page, "Save")
        press(page, "Send me the code")
        code = re.search(r"code is (\w+)", text_of(last_to("kim@quay.example")))[1]
        page.get_by_label("The code").fill(code)
        press(page, "Confirm")
        press(page, "Set-up")
        page.get_by_role("link", name="Go live").click()
        page.get_by_role("checkbox").check()
        page.get_by_role("button", name="Go live").click()
        press(page, "Team")
        press(page, "Invite someone")
        page.get_by_label("Email").fill("lee@quay.example")
        page.keyboard.press("Enter")
        sign_out(page)
        assert not any("alder" in message["To"] for message in mail_server.messages)

        # The colleague joins, and approves by keyboard.
        page.goto(link_in(last_to("lee@quay.example")))
        page.get_by_label("Choose a password").fill(PASSWORD)
        press(page, "Accept the invitation")
        press(page, "Approvals")
        expect(page.get_by_role("link", name="Birch Bakery")).to_be_visible()
        for key in "jxa":
            page.keyboard.press(key)
        expect(page.get_by_role("status").first).to_contain_text("Approved 1 draft")

        # The customer pays from the email.
        page.goto(link_in(last_to("ap@alder.example")))
        press(page, "Pay by card")
        page.get_by_role("button", name="Pay").click()
        expect(main).to_contain_text("Your payment has arrived")

        page.goto(site)
        press(page, "Receipts")
        expect(page.get_by_role("row", name="Alder Inn")).to_contain_text("$480.00")
        press(page, "Dashboard")
        expect(main).to_contain_text("$75.00")

    assert not any("birch" in message["To"] for message in mail_server.messages)


def test_every_page_fits_a_phone_and_has_no_serious_access_fault(site, world, owner):
    fill_everything(world)
    world.import_books(*world.books, Bill("1001", "600.00"))
    patterns = get_resolver().namespace_dict["portal"][1].url_patterns
    shown = {}  # the first page of each template stands for the rest
    for address in walk(world, patterns, owner.url):
        response = owner.client.get(address.path)
        if response.status_code == 200 and response.content.startswith(b"<!doctype"):
            is_a_list = response.templates[0].name == "portal/list.html"
            shown.setdefault(
                address.name if is_a_list else response.templates[0].name, address.path
            )
    paths = [*shown.values(), *(Payer(world).link + page for page in ("", "/already-paid"))]
    owner.user.refresh_from_db()
    link, faults = urlsplit(sign_in_link(owner.user)).path, []

    with browser_page(PHONE) as page:
        page.goto(site + link)
        for path in paths:
            page.goto(site + path)
            if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
                faults.append((path, "too wide"))
            found = Axe().run(page, options={"resultTypes": ["violations"], "iframes": False})
            faults += [
                (path, fault["id"], fault["nodes"][0]["html"][:100])
                for fault in found.response["violations"]
                if fault["impact"] in ("serious", "critical")
            ]

    assert len(paths) > 40
    assert faults == []
