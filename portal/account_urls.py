from allauth.account import urls as allauth
from django.urls import include, path
from django.views.generic import RedirectView

from portal.account import entrance
from portal.account.joining import invitation_page
from portal.account.new_merchant import new_merchant

_OWN = [
    path("login/", entrance.SignIn.as_view(), name="account_login"),
    path("signup/", entrance.SignUp.as_view(), name="account_signup"),
    path("password/reset/", entrance.reset_password, name="account_reset_password"),
    path("new-link/", entrance.new_link, name="new-link"),
    # Memberships follow the address, so an account keeps the one that it was made with.
    path("email/", RedirectView.as_view(pattern_name="mfa_index"), name="account_email"),
]
_REPLACED = {page.name for page in _OWN}

urlpatterns = [
    path("start/", new_merchant, name="new-merchant"),
    path("invitation/<str:token>", invitation_page, name="invitation"),
    path("account/", include(_OWN)),
    path("account/", include([page for page in allauth.urlpatterns if page.name not in _REPLACED])),
    path("account/security/", include("allauth.mfa.urls")),
]
