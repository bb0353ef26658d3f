"""allauth's forms, in Dunwell's words."""

from typing import Any

from allauth.account import forms as allauth
from allauth.core import context

from accounts.sign_in import CAME_BY_LINK, note_proof_of_address
from portal.account.adapters import is_fresh

PASSWORD_RULE = "At least 12 characters, and not a common one."
_LABELS = {"oldpassword": "Current password", "password2": "The same again"}


class _Plain:
    fields: dict[str, Any]

    def __init__(self, *args: Any, **more: Any) -> None:
        super().__init__(*args, **more)
        for name, field in self.fields.items():
            field.label = _LABELS.get(name, str(field.label).capitalize())
            field.help_text = PASSWORD_RULE if name == "password1" else ""
            field.widget.attrs.pop("placeholder", None)


class SignInForm(_Plain, allauth.LoginForm):
    pass


class SignUpForm(_Plain, allauth.SignupForm):
    pass


class SetPasswordForm(_Plain, allauth.SetPasswordForm):
    pass


class ChangePasswordForm(_Plain, allauth.ChangePasswordForm):
    def __init__(self, *args: Any, **more: Any) -> None:
        super().__init__(*args, **more)
        if context.request.session.get(CAME_BY_LINK) == self.user.pk and is_fresh(context.request):
            del self.fields["oldpassword"]

    def save(self) -> None:
        super().save()
        context.request.session.pop(CAME_BY_LINK, None)


class ResetPasswordForm(_Plain, allauth.ResetPasswordKeyForm):
    def save(self) -> None:
        super().save()
        note_proof_of_address(self.user)
