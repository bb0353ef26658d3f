import re
from io import BytesIO
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from agents.diplomat.phrasebook import languages
from cases.customers import replace_pay_link
from checkout.visit import page_phrases
from compliance.vocabulary import HoldKind
from ledger.models import Decision
from tests.backoffice.staff import Staff
from tests.checkout.payer import Payer
from tests.intake.papers import invoice_pdf, saved
from tests.world import HARBOR, Bill


@pytest.fixture
def link(world):
    world.run("merchant", "bank_details=First Bank\nAccount 12345678", "cheque_address=PO Box 9")
    world.import_books(
        Bill("1001", "600.00", gross="1000.00"),
        Bill("<b>2</b>", "50.00", due=10),
        Bill("7007", "77.00", customer="Pike Roofing"),
    )
    return urlsplit(world.case()["pay_link"]).path


def test_the_link_shows_what_is_outstanding_and_how_to_pay_and_changes_nothing(world, link, client):
    rows = Decision.objects.count()

    response = client.get(link)

    for shown in (
        HARBOR,
        "$650.00",
        "$600.00 of it is overdue",
        "Account 12345678",
        "PO Box 9",
        "&lt;b&gt;2",
    ):
        assert shown in response.text
    for hidden in ("1,000", "Pike", "7007", "<b>"):
        assert hidden not in response.text
    assert "no-store" in response["Cache-Control"]
    assert client.get(f"{link}/stop").status_code == 200
    assert Decision.objects.count() == rows


def test_the_link_is_permanent_and_shows_a_payment_at_once(world, link, client):
    world.pay("650.00", payer=HARBOR)

    page = client.get(link).text

    assert "Nothing to pay" in page
    assert "12345678" not in page


def test_a_replaced_or_guessed_link_shows_nothing(world, link, client):
    replace_pay_link(case_id=world.stored_case().pk, **world.by_operator)

    assert client.get(link).status_code == client.get("/p/1").status_code == 404


def test_a_bankruptcy_freezes_the_link(world, link, client):
    world.hold(HoldKind.BANKRUPTCY)

    page = client.get(link).text

    assert "on hold" in page
    assert "$" not in page


def test_one_click_stops_the_emails_even_one_already_approved(world, link):
    world.tick()
    world.run("approve", "--all")

    for _ in range(2):
        response = Client(enforce_csrf_checks=True).post(
            f"{link}/stop", {"List-Unsubscribe": "One-Click"}
        )
    world.tick()

    assert response.status_code == 200
    assert [message["To"] for message in world.mail()] == ["ap@pike.example"]
    assert world.case()["holds"] == ["opt_out"]


def test_each_invoice_comes_with_its_own_pdf_and_nobody_elses(world, payer):
    content = invoice_pdf(number="1001", below="||Amount due|$600.00")
    world.run("import", saved(world, content))
    path = f"invoices/{world.invoice('1001').pk}.pdf"

    assert f"{payer.link}/{path}" in payer.open().targets
    assert payer.send("get", path).content == content
    assert Payer(world, "Pike Roofing").open(path).status == 404


@pytest.mark.parametrize(
    ("language", "shown"),
    [("de", "1.050,00"), ("es", "Estado de cuenta"), ("fr", "Relevé"), ("zh", "对账单")],
)
def test_every_page_is_in_the_customers_language(world, payer, language, shown):
    world.run("customer", HARBOR, f"language={language}")

    assert shown in payer.open()
    for page in ("", "promise", "dispute", "already-paid", "contact", "stop"):
        html = payer.open(page).html
        assert f'<html lang="{language}' in html
        assert not re.search(r"\b(the|your|Please)\b", payer.open(page).text), page


@pytest.mark.parametrize("language", sorted(languages()))
def test_each_language_has_every_phrase_with_the_same_facts_in_it(language):
    def fields(book):
        return {key: set(re.findall(r"{\w+}", text)) for key, text in book.phrases.items()}

    assert fields(page_phrases(language)) == fields(page_phrases("en"))


def test_the_merchant_chooses_the_ways_to_pay_and_may_differ_by_customer(world, payer):
    world.run(
        "merchant", "bank_details=Acct 1234", "swift_details=BOFAUS3N", "cheque_address=Box 9"
    )
    owner = Staff(world.member("owner"))

    owner.post("merchant-methods", world.merchant, methods=["bank", "cheque"])
    owner.post("customer-methods", world.customer(), methods=["swift"])

    def shown(page):
        return [detail for detail in ("Acct 1234", "BOFAUS3N", "Box 9") if detail in page]

    assert shown(payer.open()) == ["BOFAUS3N"]
    assert shown(Payer(world, "Pike Roofing").open()) == ["Acct 1234", "Box 9"]


def test_the_logo_is_redrawn_and_anything_else_is_refused(world, payer):
    owner = Staff(world.member("owner"))
    Image.new("RGB", (2000, 500), "teal").save(jpeg := BytesIO(), "JPEG")

    def upload(content):
        return owner.post("merchant-logo", world.merchant, image=SimpleUploadedFile("a", content))

    for bad in (b"<svg onload='alert(1)'/>", jpeg.getvalue()[:700]):
        assert "must be a PNG" in upload(bad)
    assert "<img" not in payer.open().html
    upload(jpeg.getvalue())

    assert f'src="{payer.link}/logo.png"' in payer.open().html
    served = Image.open(BytesIO(payer.send("get", "logo.png").content))
    assert (served.format, served.size) == ("PNG", (640, 160))
