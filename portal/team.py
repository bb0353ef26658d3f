"""Who belongs to the merchant, and who has been asked to."""

from allauth.mfa.models import Authenticator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse

from accounts import invitations
from accounts.members import set_member
from accounts.models import Invitation, Member, Merchant, Role
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm
from desk.links import url
from desk.merchant_settings import MemberForm, role_field, send_invitation
from desk.pages import show
from desk.visit import By


def team_page(request: HttpRequest) -> HttpResponse:
    apps = Authenticator.objects.filter(user=OuterRef("user"), type=Authenticator.Type.TOTP)
    members = list(
        Member.objects.select_related("user")
        .annotate(has_two_factor=Exists(apps))
        .order_by("user__email")
    )
    context = {
        "title": "Settings",
        "members": members,
        "has_one_owner": sum(member.role == Role.OWNER for member in members) == 1,
        "invitations": Invitation.objects.filter(closed_at=None).order_by("email"),
    }
    return show(request, "portal/team", context)


@action(
    Merchant,
    "Invite someone",
    form=MemberForm,
    explanation=f"They get a link that works once, for {invitations.LASTS.days} days.",
    role=Role.OWNER,
)
def invite(merchant: Merchant, data: Data, by: By) -> Done:
    return Done(send_invitation(data["email"], Role(data["role"]), by), url("team"))


@action(Invitation, role=Role.OWNER)
def resend(invitation: Invitation, data: Data, by: By) -> Done:
    if invitation.closed_at:
        raise invitations.InvitationRefused("This invitation has already been used or revoked.")
    return Done(send_invitation(invitation.email, Role(invitation.role), by), url("team"))


@action(Invitation, role=Role.OWNER)
def revoke(invitation: Invitation, data: Data, by: By) -> Done:
    invitations.revoke(invitation_id=invitation.pk, **by)
    return Done(f"The link for {invitation.email} no longer works.", url("team"))


class RoleForm(ActionForm[Member]):
    role = role_field()

    def prepare(self) -> None:
        self.initial = {"role": self.target.role}


@action(Member, "Change the role", form=RoleForm, role=Role.OWNER)
def change_role(member: Member, data: Data, by: By) -> Done:
    user = set_member(email=member.user.email, role=Role(data["role"]), **by)
    return Done(f"{user.email} has the {data['role']} role.", url("team"))


PAGES: list[Page] = [
    ("settings/team/", team_page, "team"),
    ("merchants/<int:pk>/team/invite/", invite, "team-invite"),
    ("settings/team/invitations/<int:pk>/resend/", resend, "invitation-resend"),
    ("settings/team/invitations/<int:pk>/revoke/", revoke, "invitation-revoke"),
    ("settings/team/members/<int:pk>/role/", change_role, "member-role"),
]
