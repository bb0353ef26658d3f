import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("cases", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stripe_id", models.CharField(db_index=True, max_length=255)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("has_own_key", models.BooleanField()),
                ("encrypted_key", models.TextField(blank=True)),
                ("encrypted_webhook_secret", models.TextField(blank=True)),
                ("webhook_token", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("is_live", models.BooleanField(help_text="False in Stripe's test mode.")),
                ("charges_enabled", models.BooleanField(default=False)),
                ("takes_ach", models.BooleanField(default=False)),
                ("connected_at", models.DateTimeField()),
                ("disconnected_at", models.DateTimeField(null=True)),
                (
                    "fault",
                    models.TextField(blank=True, help_text="Why Stripe last refused to be read."),
                ),
                (
                    "read_at",
                    models.DateTimeField(
                        help_text="Null when an event says that it changed.", null=True
                    ),
                ),
                ("events_read_at", models.DateTimeField()),
                (
                    "next_check_at",
                    models.DateTimeField(help_text="Null once it is out of reach.", null=True),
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
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stripe_id", models.CharField(max_length=255)),
                ("type", models.CharField(max_length=100)),
                (
                    "about",
                    models.CharField(
                        blank=True, help_text="A session or PaymentIntent.", max_length=255
                    ),
                ),
                ("received_at", models.DateTimeField()),
                ("processed_at", models.DateTimeField(null=True)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="stripe.account",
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
            name="Mandate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("awaited", "Awaited"),
                            ("abandoned", "Abandoned"),
                            ("saved", "Saved"),
                            ("active", "Active"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="awaited",
                        max_length=10,
                    ),
                ),
                ("session_id", models.CharField(max_length=255)),
                ("stripe_customer_id", models.CharField(blank=True, max_length=255)),
                ("payment_method_id", models.CharField(blank=True, max_length=255)),
                (
                    "method",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("card", "Card"),
                            ("ach", "Ach"),
                            ("bank", "Bank"),
                            ("swift", "Swift"),
                            ("cheque", "Cheque"),
                            ("usdc", "Usdc"),
                        ],
                        max_length=10,
                    ),
                ),
                ("last4", models.CharField(blank=True, max_length=4)),
                ("signer", models.CharField(blank=True, max_length=200)),
                ("text", models.TextField(blank=True, help_text="Exactly what was agreed to.")),
                ("started_at", models.DateTimeField()),
                ("agreed_at", models.DateTimeField(null=True)),
                ("cancelled_at", models.DateTimeField(null=True)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="stripe.account",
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
                    "plan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.promise",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.UUIDField(default=uuid.uuid4, help_text="Stripe's idempotency key."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("starting", "Starting"),
                            ("open", "Open"),
                            ("pending", "Pending"),
                            ("paid", "Paid"),
                            ("failed", "Failed"),
                            ("dropped", "Dropped"),
                        ],
                        default="starting",
                        max_length=10,
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("card", "Card"),
                            ("ach", "Ach"),
                            ("bank", "Bank"),
                            ("swift", "Swift"),
                            ("cheque", "Cheque"),
                            ("usdc", "Usdc"),
                        ],
                        max_length=10,
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("invoice_ids", models.JSONField()),
                (
                    "last_entry_id",
                    models.BigIntegerField(
                        default=0, help_text="When the payer was shown the sum."
                    ),
                ),
                ("description", models.CharField(max_length=250)),
                ("started_at", models.DateTimeField()),
                ("intent_id", models.CharField(blank=True, db_index=True, max_length=255)),
                ("session_id", models.CharField(blank=True, db_index=True, max_length=255)),
                ("url", models.TextField(blank=True)),
                ("locale", models.CharField(blank=True, max_length=10)),
                (
                    "case_digest",
                    models.CharField(
                        blank=True, help_text="Of what it was good for.", max_length=64
                    ),
                ),
                (
                    "instalment",
                    models.CharField(blank=True, help_text="Its plan and day.", max_length=40),
                ),
                (
                    "readings",
                    models.IntegerField(
                        default=0, help_text="Only the latest reading may be applied."
                    ),
                ),
                (
                    "read_at",
                    models.DateTimeField(help_text="Null after a reading that failed.", null=True),
                ),
                ("next_check_at", models.DateTimeField(null=True)),
                ("is_left_to_a_person", models.BooleanField(default=False)),
                (
                    "told_of",
                    models.JSONField(
                        default=list, help_text="Stripe's ids of what moved no money."
                    ),
                ),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="stripe.account",
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.case",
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
                    "mandate",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="stripe.mandate",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RefundRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4)),
                ("amount", models.BigIntegerField()),
                ("asked_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="refund_requests",
                        to="stripe.attempt",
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
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                condition=models.Q(("disconnected_at", None)),
                fields=("merchant",),
                name="one_stripe_account_in_use",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                fields=["merchant", "processed_at"], name="stripe_even_merchan_688d42_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(
                fields=("account", "stripe_id"), name="one_stripe_event_per_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="mandate",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "active")),
                fields=("plan",),
                name="one_active_mandate_per_plan",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=["merchant", "status"], name="stripe_atte_merchan_39e6ec_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=["merchant", "next_check_at"], name="stripe_atte_merchan_91a489_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                condition=models.Q(("instalment", ""), _negated=True),
                fields=("merchant", "instalment"),
                name="one_charge_per_instalment",
            ),
        ),
        migrations.AddConstraint(
            model_name="refundrequest",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at", None)), fields=("attempt",), name="one_open_refund"
            ),
        ),
    ]
