"""What every page at a pay link shares: the case, the customer's language and the frame."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, wraps
from importlib.resources import files
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts import clock
from accounts.models import Logo
from agents.diplomat.phrasebook import Phrasebook, locale_for, phrasebook, phrases_in
from cases.models import Case
from cases.snapshot import Snapshot, load_snapshot
from ledger.tenancy import merchant_scope
from outreach.tasks import wake
from payments.payable import is_frozen


@cache
def page_phrases(locale: str) -> Phrasebook:
    phrases = phrasebook(locale).phrases | phrases_in(files("checkout") / "phrases", locale)
    if locale == "en_US":
        phrases = {
            key: text.replace("heque", "heck").replace("nstalment", "nstallment")
            for key, text in phrases.items()
        }
    return Phrasebook(locale, phrases)


class _Section(dict[str, str]):
    """Lets a template write `t.pay.title`."""

    def __init__(self, visit: "Visit", name: str) -> None:
        self._visit, self._name = visit, name

    def __missing__(self, key: str) -> str:
        return self._visit.say(f"{self._name}.{key}")


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    snapshot: Snapshot

    @cached_property
    def book(self) -> Phrasebook:
        snapshot = self.snapshot
        return page_phrases(locale_for(snapshot.customer.language, snapshot.place.country))

    @property
    def link(self) -> str:
        return f"/p/{self.snapshot.case.pay_token}"

    def say(self, key: str, **values: object) -> str:
        names = {"merchant": self.snapshot.merchant.name, "customer": self.snapshot.customer.name}
        return self.book.say(key, **names, **values)

    def amount(self, minor: int) -> str:
        return self.book.amount(self.snapshot.case.money(minor))

    def page(self, name: str, *, status: int = 200, **context: Any) -> HttpResponse:
        sections = {key.partition(".")[0] for key in self.book.phrases}
        frame = {
            "t": {section: _Section(self, section) for section in sections},
            "language": self.book.locale.replace("_", "-"),
            "merchant": self.snapshot.merchant,
            "has_logo": Logo.objects.exists(),
            "link": self.link,
        }
        return render(self.request, f"checkout/{name}.html", frame | context, status=status)

    def back(self, *, done: str = "") -> HttpResponse:
        """To the statement, which says what was done."""
        return HttpResponseRedirect(f"{self.link}?done={done}" if done else self.link, status=303)


def at_pay_link(
    *, even_if_frozen: bool = False
) -> Callable[[Callable[..., HttpResponse]], Callable[..., HttpResponse]]:
    def decorate(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        # The link itself is the secret, and no cookie counts here, so there is nothing to forge.
        @csrf_exempt
        @never_cache
        @wraps(view)
        def in_scope(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
            case = Case.objects.across_merchants().filter(pay_token=token).first()
            if case is None:
                raise Http404
            with merchant_scope(case.merchant_id):
                visit = Visit(request, load_snapshot(case.pk, now=clock.now()).without_barred())
                if is_frozen(visit.snapshot) and not even_if_frozen:
                    response = visit.page("frozen")
                else:
                    response = view(visit, **arguments)
            if request.method == "POST":
                wake(case.merchant_id)
            response["X-Robots-Tag"] = "noindex, nofollow"
            return response

        return in_scope

    return decorate
