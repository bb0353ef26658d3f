from enum import StrEnum

from django.db import models

from accounts.models import Member, MerchantOwned, User, choices
from outreach.models import Draft


class Connection(MerchantOwned):
    """A merchant's channel. Those who share a workspace each hold a copy of its one token."""

    team_id = models.CharField(max_length=40, db_index=True)
    team_name = models.CharField(max_length=200)
    encrypted_token = models.TextField(blank=True, help_text="Blank once Slack has refused it.")
    channel_id = models.CharField(max_length=40, blank=True, help_text="Blank: nothing is posted.")
    channel_name = models.CharField(max_length=200, blank=True)
    fault = models.TextField(blank=True)
    is_in_doubt = models.BooleanField(default=False, help_text="Slack spoke of an uninstall.")
    # How far the facts have been followed.
    ledger_length = models.BigIntegerField(default=0)
    last_draft_id = models.BigIntegerField(default=0)
    last_notice_id = models.BigIntegerField(default=0)
    due_at = models.DateTimeField(null=True, help_text="When to look, even with no new fact.")
    quiet_until = models.DateTimeField(help_text="The pace, a Retry-After, or a worker's lease.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant"], name="one_slack_connection")]


class SlackUser(MerchantOwned):
    """Someone in the workspace, and the member that they have shown themselves to be."""

    slack_id = models.CharField(max_length=40)
    name = models.CharField(max_length=200, blank=True)
    member = models.OneToOneField(Member, null=True, on_delete=models.CASCADE, related_name="+")
    code_digest = models.CharField(max_length=64, blank=True, help_text="Of their one-time link.")
    code_expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "slack_id"], name="one_slack_user")
        ]


class PostKind(StrEnum):
    """In the order that they leave."""

    PAGE = "page"
    DRAFT = "draft"
    SUMMARY = "summary"
    RECEIPT = "receipt"


class Post(MerchantOwned):
    """A message in the channel, or on its way there."""

    kind = models.CharField(max_length=10, choices=choices(PostKind))
    draft = models.OneToOneField(Draft, null=True, on_delete=models.CASCADE, related_name="+")
    text = models.TextField(blank=True, help_text="Of a page or a receipt, until it has left.")
    path = models.CharField(max_length=100, blank=True, help_text="The portal page it links to.")
    created_at = models.DateTimeField()
    tries_left = models.IntegerField(default=1, help_text="Spent before Slack is called.")
    channel_id = models.CharField(max_length=40, blank=True)
    ts = models.CharField(max_length=40, blank=True, help_text="Slack's name for the message.")
    shown = models.CharField(max_length=40, blank=True, help_text="The state that it shows.")
    is_watched = models.BooleanField(default=False, help_text="While that state can change.")
    is_too_long = models.BooleanField(default=False, help_text="Slack refused the whole text.")

    class Meta:
        indexes = [
            models.Index(fields=["merchant", "tries_left"]),
            models.Index(fields=["merchant", "is_watched"]),
            models.Index(fields=["merchant", "created_at"]),
        ]


class Wish(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    REVISE = "revise"


class Click(MerchantOwned):
    """A verified click or form, stored before anything is done about it."""

    key = models.CharField(max_length=200, unique=True, help_text="Makes a repeat harmless.")
    post = models.ForeignKey(Post, on_delete=models.CASCADE, related_name="+")
    wish = models.CharField(max_length=10, choices=choices(Wish))
    slack_id = models.CharField(max_length=40)
    slack_name = models.CharField(max_length=200, blank=True)
    approver = models.ForeignKey(
        User, null=True, on_delete=models.CASCADE, related_name="+", help_text="As of the click."
    )
    typed = models.JSONField(default=dict, help_text="A revision's fields, until it is handled.")
    refusal = models.TextField(blank=True, help_text="Until that person has been told.")
    attempts = models.IntegerField(default=0)
    next_try_at = models.DateTimeField(null=True, db_index=True, help_text="None once handled.")
