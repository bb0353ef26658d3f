import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("cases", "0001_initial"),
        ("payments", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stripe_id", models.CharField(max_length=255, unique=True)),
                ("kind", models.CharField(max_length=100)),
                ("received_at", models.DateTimeField()),
                ("handled_at", models.DateTimeField(null=True)),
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Statement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("month", models.DateField(help_text="Its first day.")),
                ("percent", models.DecimalField(decimal_places=4, max_digits=7)),
                ("cap", models.BigIntegerField()),
                ("share", models.BigIntegerField(help_text="The sum of its lines' fees.")),
                (
                    "brought_forward",
                    models.BigIntegerField(help_text="A credit from the month before, or 0."),
                ),
                ("closed_at", models.DateTimeField(null=True)),
                ("stripe_item", models.CharField(blank=True, max_length=255)),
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
            name="Line",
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
                            ("recovered", "Recovered"),
                            ("withdrawn", "Withdrawn"),
                            ("cap", "Cap"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "month",
                    models.DateField(
                        help_text="In which the money arrived, and whose terms apply."
                    ),
                ),
                ("received_on", models.DateField(null=True)),
                ("days_overdue", models.IntegerField(null=True)),
                ("contacted_on", models.DateField(null=True)),
                ("amount", models.BigIntegerField(default=0)),
                ("currency", models.CharField(blank=True, max_length=3)),
                (
                    "exemption",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("trial", "Trial"),
                            ("no_subscription", "No subscription"),
                            ("other_currency", "Other currency"),
                        ],
                        max_length=20,
                    ),
                ),
                ("fee", models.BigIntegerField(help_text="US cents.")),
                (
                    "invoice",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.invoice",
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
                    "receipt",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="payments.receipt",
                    ),
                ),
                (
                    "statement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lines",
                        to="billing.statement",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stripe_id", models.CharField(max_length=255)),
                ("status", models.CharField(help_text="In Stripe's words.", max_length=40)),
                ("renews_at", models.DateTimeField(null=True)),
                ("cancels_at", models.DateTimeField(null=True)),
                ("past_due_since", models.DateTimeField(null=True)),
                (
                    "first_paid_day",
                    models.DateField(help_text="Its first whole day after any trial.", null=True),
                ),
                ("ended_on", models.DateField(null=True)),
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
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("opened_on", models.DateField()),
                ("trial_ends_at", models.DateTimeField()),
                (
                    "warned_days_ahead",
                    models.IntegerField(help_text="Of the trial's end, last time.", null=True),
                ),
                ("stripe_customer", models.CharField(blank=True, db_index=True, max_length=255)),
                (
                    "read_at",
                    models.DateTimeField(
                        help_text="When Stripe was last asked, and answered.", null=True
                    ),
                ),
                (
                    "has_pending_items",
                    models.BooleanField(
                        default=False,
                        help_text="Stripe may hold a share that is on no invoice yet.",
                    ),
                ),
                ("fault", models.CharField(blank=True, max_length=300)),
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
                    models.UniqueConstraint(fields=("merchant",), name="one_billing_account")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="statement",
            constraint=models.UniqueConstraint(
                fields=("merchant", "month"), name="one_statement_a_month"
            ),
        ),
        migrations.AddConstraint(
            model_name="subscription",
            constraint=models.UniqueConstraint(
                fields=("merchant", "stripe_id"), name="one_subscription"
            ),
        ),
    ]
