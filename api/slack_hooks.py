"""Where Slack calls: clicks and events, and an owner's way back from installing."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST
from pydantic import ValidationError

from accounts import clock
from accounts.merchants import current_merchant
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.tenancy import merchant_scope
from outreach.slack import connecting
from outreach.slack.clicks import take_click
from outreach.slack.draft_message import INSTRUCTION
from outreach.slack.payloads import Event, Interaction
from outreach.slack.tasks import handle_click

View = Callable[[HttpRequest], HttpResponse]


def _signed(view: View) -> View:
    @csrf_exempt
    @require_POST
    @wraps(view)
    def verified(request: HttpRequest) -> HttpResponse:
        if not connecting.has_slack_app():
            raise Http404
        from outreach.slack.client import is_signed  # the SDK is slow to import

        if not is_signed(request.body, request.headers):
            return HttpResponse("The signature is wrong or too old.\n", "text/plain", status=401)
        try:
            return view(request)
        except ValidationError:
            return HttpResponse("Dunwell cannot read this payload.\n", "text/plain", status=400)

    return verified


@_signed
def clicked(request: HttpRequest) -> HttpResponse:
    asked = Interaction.model_validate_json(request.POST.get("payload", ""))
    taken = take_click(asked, now=clock.now())
    if taken.form_error:
        errors = {INSTRUCTION: taken.form_error}
        return JsonResponse({"response_action": "errors", "errors": errors})
    if click := taken.click:
        ids = {"merchant_id": click.merchant_id, "click_id": click.pk}
        transaction.on_commit(lambda: handle_click.delay(**ids), robust=True)
    return HttpResponse()


@_signed
def happened(request: HttpRequest) -> HttpResponse:
    told = Event.model_validate_json(request.body)
    if told.event.type in ("app_uninstalled", "tokens_revoked"):
        connecting.doubt_workspace(told.team_id)
    return HttpResponse(told.challenge, "text/plain")


@never_cache
@require_GET
@login_required
def installed(request: HttpRequest) -> HttpResponse:
    assert request.user.pk
    nonce = request.session.pop(connecting.NONCE_IN_SESSION, "")
    try:
        merchant_id = connecting.merchant_id_in(request.GET.get("state", ""), nonce=nonce)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("front-door")
    with merchant_scope(merchant_id):
        slug = current_merchant().slug
        try:
            if not (code := request.GET.get("code")):
                raise Refusal("Slack was not connected, as Dunwell was not allowed in.")
            actor = Actor.member(request.user.pk)
            connection = connecting.finish_install(code=code, actor=actor, now=clock.now())
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect("portal:slack", slug)
    messages.success(request, f"Connected to {connection.team_name}.")
    return redirect("portal:slack" if connection.channel_id else "portal:slack-channel", slug)


urlpatterns = [
    path("hooks/slack", clicked),
    path("hooks/slack/events", happened),
    path(connecting.CALLBACK_PATH, installed),
]
