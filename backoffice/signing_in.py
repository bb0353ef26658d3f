"""The command line's one-time links. Like every way in, they end in allauth's login."""

from allauth.account.utils import perform_login
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.sign_in import CAME_BY_LINK, note_proof_of_address, spend_link


@never_cache
@require_GET
def sign_in_by_link(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = spend_link(user_id=user_id, token=token)
    if user is None:
        if request.user.pk == user_id:
            return redirect("front-door")
        return render(request, "backoffice/spent_link.html", status=410)
    logout(request)  # allauth asks only someone who is signed out for the second factor
    note_proof_of_address(user)
    request.session[CAME_BY_LINK] = user.pk
    signed_in: HttpResponse = perform_login(request, user)
    return signed_in
