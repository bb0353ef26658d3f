"""What every page shares: the frame, and finding the thing that it is about."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.models import Merchant, Role
from backoffice.site import View, site
from backoffice.visit import current_visit
from ledger.tenancy import current_merchant_id, merchant_scope

M = TypeVar("M", bound=Model)


def show(
    request: HttpRequest, page: str, context: Mapping[str, Any], *, status: int = 200
) -> HttpResponse:
    context = {**site.each_context(request), **context}
    return render(request, f"backoffice/{page}.html", context, status=status)


def merchant_context() -> dict[str, Any]:
    """The merchant in scope, and which buttons this person gets there."""
    visit, merchant_id = current_visit(), current_merchant_id()
    return {
        "merchant": visit.merchants[merchant_id],
        "may_act": visit.may(merchant_id),
        "is_owner": visit.may(merchant_id, Role.OWNER),
    }


def about(model: type[M]) -> Callable[[Callable[[HttpRequest, M], HttpResponse]], View]:
    """For a view of one thing. It runs in the scope and time zone of that thing's merchant."""

    def decorate(view: Callable[[HttpRequest, M], HttpResponse]) -> View:
        @wraps(view)
        def found(request: HttpRequest, pk: int) -> HttpResponse:
            merchants = current_visit().merchants
            target: Any = (
                merchants.get(pk)
                if model is Merchant
                else model._default_manager.filter(pk=pk).first()
            )
            if target is None:
                raise Http404
            merchant = target if model is Merchant else merchants[target.merchant_id]
            with merchant_scope(merchant.pk), timezone.override(merchant.zone):
                return view(request, target)

        vars(found)["model"] = model
        return found

    return decorate
