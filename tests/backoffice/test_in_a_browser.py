from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from accounts.sign_in import sign_in_link
from outreach.tasks import tick_merchant
from tests.backoffice.staff import url
from tests.browser import PHONE, browser_page
from tests.world import HARBOR, Bill, text_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def link(live_server, world, monkeypatch):
    # No worker runs here, so each wake-up ticks in the request that made it.
    monkeypatch.setattr(tick_merchant, "delay", tick_merchant)
    world.import_books(Bill("INV-1001", "480.00"), Bill("INV-2001", "75.00", customer="Alder Inn"))
    world.tick()
    return live_server.url + urlsplit(sign_in_link(world.member("approver"))).path


def test_a_reviewer_signs_in_by_link_revises_and_approves(world, link):
    opening = "Hello Sam, I hope that the refit went well."

    with browser_page() as page:
        page.goto(link)
        page.goto(urljoin(link, url("drafts")))
        page.get_by_role("link", name=HARBOR).click()
        page.get_by_role("link", name="Revise").click()
        page.get_by_label("Opening").fill(opening)
        page.get_by_role("button", name="Save the revision").click()
        message = page.frame_locator("iframe").locator("body")
        expect(message).to_contain_text(opening)
        expect(message).to_contain_text("$480.00")
        page.get_by_role("button", name="Approve").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Alder Inn")

    (sent,) = world.mail()
    assert sent["To"] == "ap@harbor.example"
    assert opening in text_of(sent)


def test_on_a_phone_the_queue_fits_and_is_reviewed_in_bulk(world, link):
    with browser_page(PHONE) as page:
        page.goto(link)
        page.goto(urljoin(link, url("drafts")))
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        expect(page.get_by_role("button", name="Approve selected")).to_be_disabled()
        page.get_by_label("Select all", exact=True).check()
        page.get_by_role("button", name="Revise selected").click()
        page.get_by_label("Add this sentence").fill("Enjoy the spring.")
        page.get_by_role("button", name="Revise 2 drafts").click()
        page.get_by_label("Select record").last.check()
        page.get_by_role("button", name="Approve selected").click()
        expect(page.get_by_role("status")).to_contain_text("Approved 1 draft")

    (sent,) = world.mail()
    assert sent["To"] == "ap@alder.example"
    assert "Enjoy the spring." in text_of(sent)
