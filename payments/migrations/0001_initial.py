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
            name="ChequeBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="Makes a repeat harmless.", max_length=60)),
                ("deposited_on", models.DateField()),
                ("total", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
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
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("received_on", models.DateField()),
                ("cleared_on", models.DateField(help_text="If it was pending first.", null=True)),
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
                ("cheque_number", models.CharField(blank=True, max_length=30)),
                (
                    "invoice_ids",
                    models.JSONField(default=list, help_text="Those that the payer chose to pay."),
                ),
                (
                    "last_entry_id",
                    models.BigIntegerField(
                        default=0, help_text="When the payer was shown the sum."
                    ),
                ),
                ("payer", models.CharField(blank=True, max_length=200)),
                ("reference", models.CharField(blank=True, max_length=1000)),
                (
                    "external_id",
                    models.CharField(
                        blank=True, help_text="Makes a repeat harmless.", max_length=200
                    ),
                ),
                (
                    "bank_line",
                    models.CharField(
                        blank=True, help_text="Once a statement shows it.", max_length=40
                    ),
                ),
                ("bank_date", models.DateField(null=True)),
                ("bank_words", models.TextField(blank=True)),
                ("recorded_at", models.DateTimeField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("failed", "Failed"),
                            ("cleared", "Cleared"),
                            ("reversed", "Reversed"),
                            ("itemised", "Itemised"),
                        ],
                        default="cleared",
                        max_length=10,
                    ),
                ),
                (
                    "settlement",
                    models.CharField(
                        choices=[
                            ("FULL", "Full"),
                            ("PARTIAL", "Partial"),
                            ("OVERPAID", "Overpaid"),
                            ("UNMATCHED", "Unmatched"),
                        ],
                        default="UNMATCHED",
                        max_length=10,
                    ),
                ),
                ("unallocated", models.BigIntegerField()),
                (
                    "returned",
                    models.BigIntegerField(
                        default=0, help_text="The unallocated part that went back."
                    ),
                ),
                (
                    "disposal",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("refunded", "Refunded"),
                            ("dismissed", "Dismissed"),
                            ("credit", "Credit"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reasoning", models.TextField(blank=True)),
                (
                    "remind_on",
                    models.DateField(help_text='If it is marked "paid in full".', null=True),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="receipts",
                        to="payments.chequebatch",
                    ),
                ),
                (
                    "customer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="receipts",
                        to="cases.customer",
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
        migrations.AddField(
            model_name="chequebatch",
            name="deposit",
            field=models.ForeignKey(
                help_text="The bank's line for it, once a statement shows one.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="batches",
                to="payments.receipt",
            ),
        ),
        migrations.CreateModel(
            name="Allocation",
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
                        choices=[("payment", "Payment"), ("claim", "Claim"), ("credit", "Credit")],
                        max_length=10,
                    ),
                ),
                ("amount", models.BigIntegerField()),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="allocation",
                        to="cases.entry",
                    ),
                ),
                (
                    "invoice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="allocations",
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
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="allocations",
                        to="payments.receipt",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Remittance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("invoice_numbers", models.JSONField(default=list)),
                ("advised_on", models.DateField()),
                ("source", models.CharField(max_length=60)),
                (
                    "customer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.customer",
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Return",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.BigIntegerField()),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("refund", "Refund"),
                            ("chargeback", "Chargeback"),
                            ("bounced", "Bounced"),
                            ("reversal", "Reversal"),
                        ],
                        max_length=10,
                    ),
                ),
                ("external_id", models.CharField(max_length=200)),
                ("dated", models.DateField()),
                (
                    "reopened_ids",
                    models.JSONField(default=list, help_text="The invoices that it reopened."),
                ),
                ("undone_at", models.DateTimeField(null=True)),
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
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="returns",
                        to="payments.receipt",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KnownPayer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="In plain letters.", max_length=400)),
                (
                    "customer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="cases.customer",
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
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("customer", "name"), name="one_known_payer")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                fields=["merchant", "remind_on"], name="payments_re_merchan_ff1cf5_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(
                condition=models.Q(("external_id", ""), _negated=True),
                fields=("merchant", "external_id"),
                name="one_receipt_per_external_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.UniqueConstraint(
                condition=models.Q(("bank_line", ""), _negated=True),
                fields=("merchant", "bank_line"),
                name="one_receipt_per_bank_line",
            ),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("unallocated__gte", 0), ("unallocated__lte", models.F("amount"))
                ),
                name="unallocated_within_received",
            ),
        ),
        migrations.AddConstraint(
            model_name="receipt",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("returned__gte", 0), ("returned__lte", models.F("unallocated"))
                ),
                name="returned_within_unallocated",
            ),
        ),
        migrations.AddConstraint(
            model_name="chequebatch",
            constraint=models.UniqueConstraint(
                fields=("merchant", "key"), name="one_batch_per_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="return",
            constraint=models.UniqueConstraint(
                fields=("merchant", "external_id"), name="one_return_per_id"
            ),
        ),
    ]
