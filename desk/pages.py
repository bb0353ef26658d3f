"""What every page shares: the frame, and finding the thing that it is about."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.utils import timezone

from accounts.models import Merchant, Role
from desk.door import View
from desk.visit import current_visit
from ledger.tenancy import current_merchant_id, merchant_scope

M = TypeVar("M", bound=Model)


def show(
    request: HttpRequest, page: str, context: Mapping[str, Any], *, status: int = 200
) -> HttpResponse:
    visit = current_visit()
    context = {"visit": visit, **visit.door.frame(request), **context}
    return render(request, f"{page}.html", context, status=status)


def or_a_notice(view: View, request: HttpRequest, **arguments: Any) -> HttpResponseBase:
    """A page that is missing or forbidden is explained inside the frame."""
    try:
        response = view(request, **arguments)
    except Http404:
        text = "It may belong to a merchant that you are not a member of."
        context = {"title": "There is no such page", "text": text}
        return show(request, "desk/notice", context, status=404)
    except PermissionDenied as denial:
        context = {"title": "That is not yours to do", "text": str(denial)}
        return show(request, "desk/notice", context, status=403)
    # Django would render it later, outside the scope.
    return response.render() if isinstance(response, TemplateResponse) else response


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
