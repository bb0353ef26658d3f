import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("outreach", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("page", "Page"),
                            ("draft", "Draft"),
                            ("summary", "Summary"),
                            ("receipt", "Receipt"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        blank=True, help_text="Of a page or a receipt, until it has left."
                    ),
                ),
                (
                    "path",
                    models.CharField(
                        blank=True, help_text="The portal page it links to.", max_length=100
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "tries_left",
                    models.IntegerField(default=1, help_text="Spent before Slack is called."),
                ),
                ("channel_id", models.CharField(blank=True, max_length=40)),
                (
                    "ts",
                    models.CharField(
                        blank=True, help_text="Slack's name for the message.", max_length=40
                    ),
                ),
                (
                    "shown",
                    models.CharField(
                        blank=True, help_text="The state that it shows.", max_length=40
                    ),
                ),
                (
                    "is_watched",
                    models.BooleanField(default=False, help_text="While that state can change."),
                ),
                (
                    "is_too_long",
                    models.BooleanField(default=False, help_text="Slack refused the whole text."),
                ),
                (
                    "draft",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="outreach.draft",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.merchant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Click",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="Makes a repeat harmless.", max_length=200, unique=True
                    ),
                ),
                (
                    "wish",
                    models.CharField(
                        choices=[
                            ("approve", "Approve"),
                            ("reject", "Reject"),
                            ("revise", "Revise"),
                        ],
                        max_length=10,
                    ),
                ),
                ("slack_id", models.CharField(max_length=40)),
                ("slack_name", models.CharField(blank=True, max_length=200)),
                (
                    "typed",
                    models.JSONField(
                        default=dict, help_text="A revision's fields, until it is handled."
                    ),
                ),
                (
                    "refusal",
                    models.TextField(blank=True, help_text="Until that person has been told."),
                ),
                ("attempts", models.IntegerField(default=0)),
                (
                    "next_try_at",
                    models.DateTimeField(db_index=True, help_text="None once handled.", null=True),
                ),
                (
                    "approver",
                    models.ForeignKey(
                        help_text="As of the click.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.merchant",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="slack.post",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SlackUser",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slack_id", models.CharField(max_length=40)),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "code_digest",
                    models.CharField(
                        blank=True, help_text="Of their one-time link.", max_length=64
                    ),
                ),
                ("code_expires_at", models.DateTimeField(null=True)),
                (
                    "member",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.member",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.merchant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("team_id", models.CharField(db_index=True, max_length=40)),
                ("team_name", models.CharField(max_length=200)),
                (
                    "encrypted_token",
                    models.TextField(blank=True, help_text="Blank once Slack has refused it."),
                ),
                (
                    "channel_id",
                    models.CharField(
                        blank=True, help_text="Blank: nothing is posted.", max_length=40
                    ),
                ),
                ("channel_name", models.CharField(blank=True, max_length=200)),
                ("fault", models.TextField(blank=True)),
                (
                    "is_in_doubt",
                    models.BooleanField(default=False, help_text="Slack spoke of an uninstall."),
                ),
                ("ledger_length", models.BigIntegerField(default=0)),
                ("last_draft_id", models.BigIntegerField(default=0)),
                ("last_notice_id", models.BigIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When to look, even with no new fact.", null=True
                    ),
                ),
                (
                    "quiet_until",
                    models.DateTimeField(help_text="The pace, a Retry-After, or a worker's lease."),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.merchant",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("merchant",), name="one_slack_connection")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                fields=["merchant", "tries_left"], name="slack_post_merchan_92ef66_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                fields=["merchant", "is_watched"], name="slack_post_merchan_966d87_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                fields=["merchant", "created_at"], name="slack_post_merchan_ec0f76_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="slackuser",
            constraint=models.UniqueConstraint(
                fields=("merchant", "slack_id"), name="one_slack_user"
            ),
        ),
    ]
