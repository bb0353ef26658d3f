"""For tests that visit every page: a merchant with one of everything, and each page's address."""

from dataclasses import dataclass

from accounts.invitations import invite
from accounts.models import Merchant, Role
from api.keys import Scope, issue_key
from api.models import Endpoint, Webhook
from cases.holds import narrow_dispute
from cases.models import Case
from intake.importing import ImportOptions
from intake.uploads import queue_import
from outreach.models import Draft
from outreach.phone.consents import record_consent
from outreach.phone.conversation import open_call, returned_call, take_turn
from tests.backoffice.mail import arrives, read_as
from tests.intake.papers import AGREEMENT, contract_pdf, saved
from tests.world import Bill

NAME = "<script>alert('Zephyr')</script>"


@dataclass(frozen=True)
class Address:
    name: str
    path: str
    has_an_id: bool
    role: Role | None  # set for an action

    @property
    def bare_path(self):
        return self.path.partition("?")[0]


def fill(world, names, *, series="A"):
    """Gives every list a row for each name, with that name wherever a user's text can go."""
    bills = [
        Bill(f"{series}{n}{kind}", "480.00", customer=f"{name} {kind}", email=email)
        for n, name in enumerate(names)
        for kind, email in {
            "s": "s@z.example",
            "w": "w@z.example",
            "h": "",
            "r": f"{series}{n}@r.example".lower(),
        }.items()
    ]
    world.import_books(*world.books, *bills)
    world.tick()
    for n, name in enumerate(names):
        world.run("approve", Draft.objects.get(case__customer__name=f"{name} s").pk)
        hold = world.hold("dispute", customer=f"{name} h")
        part = {"invoice_id": world.invoice(f"{series}{n}h").pk, "amount": 100}
        narrow_dispute(hold_id=hold.pk, **part, **world.by_operator)
        envelope = {"sender": f"{series}{n}@r.example", "subject": name, "attachment": name}
        reply = arrives(world, f"{name}\n\nOn Monday, you wrote:\n> {name}", **envelope)
        read_as(world, reply, "already_paid", signals=["welfare"])
    world.pay("12.34", payer="<script>alert('Payer')</script>", reference="<script>alert(1)")
    world.tick()


def fill_everything(world):
    fill(world, [NAME])
    issue_key(name=NAME, scopes=list(Scope), **world.by_operator)
    hook = {"merchant": world.merchant, "created_at": world.now}
    endpoint = Endpoint.objects.create(
        url="https://hooks.example/", event_types=[], cursor=0, **hook
    )
    Webhook.objects.create(endpoint=endpoint, event_type="draft.written", body="{}", **hook)
    content = world.export(Bill("Z", "1.00", customer=NAME)).read_bytes()
    upload = {"name": f"{NAME}.csv", "content": content, "options": ImportOptions()}
    queue_import(**upload, confirm_first=True, **world.by_operator)
    case = world.stored_case(f"{NAME} s")
    given = {"given_on": world.today, "source": NAME, "covers_texts": True}
    consent = {"customer_id": case.customer_id, "number": "207 555 0142", "name": NAME, **given}
    record_consent(**consent, **world.by_operator)
    call = returned_call(sid="CA1", number="+12075550142", now=world.now)
    open_call(call.pk, sid="CA1", answered_by="", now=world.now)
    take_turn(call, 1, NAME, now=world.now)
    invite(email="new@staff.example", role=Role.VIEWER, by_mail=False, **world.by_operator)
    text = AGREEMENT.replace("This Agreement is governed", f"{NAME} It is governed")
    contract = saved(world, contract_pdf(text), "<script>alert(2).pdf")
    world.run("import", contract, "--customer", f"{NAME} r")


def walk(world, patterns, url):
    found = []
    for pattern in patterns:
        model = getattr(pattern.callback, "model", None)
        has_an_id = bool(pattern.pattern.converters.keys() - {"slug"})
        assert model or not has_an_id, f"{pattern.name} must use @about"
        thing = model and (world.merchant if model is Merchant else model.objects.latest("pk"))
        path = url(pattern.name, thing)
        if pattern.name == "receipt-assign":
            path += f"?case={Case.objects.first().pk}"
        found.append(
            Address(pattern.name, path, has_an_id, getattr(pattern.callback, "role", None))
        )
    return found
