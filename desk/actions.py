"""The one shape of every change: a POST, a role, a use case, a message, and a wake-up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode

from accounts.models import Role
from accounts.payee import SignInAgain, has_just_signed_in
from compliance.refusal import Refusal
from desk.door import View
from desk.forms import ActionForm
from desk.links import page_of
from desk.pages import M, about, merchant_context, show
from desk.visit import By, current_visit
from ledger.tenancy import current_merchant_id
from outreach.tasks import wake

Data = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Done:
    message: str
    url: str = ""  # blank: back to where the person came from


def action(
    model: type[M],
    button: str = "",
    *,
    form: type[ActionForm[Any]] | None = None,
    explanation: str = "",
    role: Role = Role.APPROVER,
    is_grave: bool = False,
    needs_fresh_sign_in: bool = False,
) -> Callable[[Callable[[M, Data, By], Done]], View]:
    """With a form, a GET shows it, and a refusal shows it again with what was typed."""

    def decorate(perform: Callable[[M, Data, By], Done]) -> View:
        @wraps(perform)
        def view(request: HttpRequest, target: M) -> HttpResponse:
            visit, merchant_id = current_visit(), current_merchant_id()
            if not visit.may(merchant_id, role):
                raise PermissionDenied(f"This needs the {role} role.")
            if form is None and request.method != "POST":
                return HttpResponseNotAllowed(["POST"])
            back = way_back(request) or page_of(target)
            if needs_fresh_sign_in and not has_just_signed_in(visit.by()["actor"], now=visit.now):
                return _sign_in_again(then=request.get_full_path() if form else back)
            filled = (form or ActionForm)(request, target)
            if filled.is_valid():
                try:
                    done = perform(target, filled.cleaned_data, visit.by())
                except SignInAgain:
                    messages.warning(
                        request, "Nothing was saved. Sign in again, and then repeat it."
                    )
                    return _sign_in_again(then=request.get_full_path() if form else back)
                except Refusal as refusal:
                    if form is None:
                        messages.error(request, str(refusal))
                        return HttpResponseRedirect(back)
                    filled.add_error(None, str(refusal))
                else:
                    messages.success(request, done.message)
                    return HttpResponseRedirect(done.url or back)
                finally:
                    wake(merchant_id)  # a refusal too can leave a case due, as a stale draft does
            context = {
                "title": button,
                "button": button,
                "explanation": explanation,
                "is_grave": is_grave,
                "target": target,
                "form": filled,
                "back": back,
            }
            return show(request, filled.page, context | merchant_context())

        vars(view)["role"] = role
        return about(model)(view)

    return decorate


def _sign_in_again(*, then: str) -> HttpResponse:
    return HttpResponseRedirect(f"{reverse('account_reauthenticate')}?{urlencode({'next': then})}")


def way_back(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else ""
