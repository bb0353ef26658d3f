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
            name="Address",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chain", models.CharField(max_length=20)),
                ("address", models.CharField(max_length=42)),
                ("index", models.IntegerField(null=True)),
                ("watched_since", models.DateTimeField()),
                (
                    "customer",
                    models.ForeignKey(
                        null=True,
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
        ),
        migrations.CreateModel(
            name="Transfer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sender", models.CharField(max_length=42)),
                (
                    "value",
                    models.CharField(
                        help_text="As logged: a uint256 fits no number column.", max_length=78
                    ),
                ),
                ("transaction", models.CharField(blank=True, max_length=66)),
                ("twin", models.IntegerField(default=0)),
                ("block", models.BigIntegerField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("final", "Final"),
                            ("dropped", "Dropped"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("seen_at", models.DateTimeField()),
                ("invoice_ids", models.JSONField(default=list)),
                (
                    "last_entry_id",
                    models.BigIntegerField(
                        default=0, help_text="When the payer was shown the sum."
                    ),
                ),
                (
                    "possible_payer_ids",
                    models.JSONField(default=list, help_text="Where no one customer fits."),
                ),
                ("nonce", models.CharField(blank=True, max_length=66)),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "address",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="usdc.address",
                    ),
                ),
                (
                    "customer",
                    models.ForeignKey(
                        null=True,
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
                (
                    "receipt",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="payments.receipt",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Intent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("invoice_ids", models.JSONField(default=list)),
                (
                    "last_entry_id",
                    models.BigIntegerField(
                        default=0, help_text="When the payer was shown the sum."
                    ),
                ),
                ("noted_at", models.DateTimeField()),
                (
                    "address",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="usdc.address",
                    ),
                ),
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
                (
                    "met_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="usdc.transfer",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Wallet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chain", models.CharField(max_length=20)),
                ("is_fixed", models.BooleanField()),
                (
                    "xpub",
                    models.TextField(
                        blank=True, help_text="Encrypted: it shows all the wallet's dealings."
                    ),
                ),
                (
                    "first_address",
                    models.CharField(help_text="Address 0, or the fixed address.", max_length=42),
                ),
                ("is_proposed", models.BooleanField(default=False)),
                ("is_current", models.BooleanField(default=False)),
                ("is_watched", models.BooleanField(default=False)),
                ("confirmed_at", models.DateTimeField(null=True)),
                (
                    "final_block",
                    models.BigIntegerField(help_text="Read for good, up to here.", null=True),
                ),
                (
                    "recent_block",
                    models.BigIntegerField(default=0, help_text="Read up to here, but not final."),
                ),
                ("anchor_block", models.BigIntegerField(default=0)),
                ("anchor_hash", models.CharField(blank=True, max_length=66)),
                (
                    "span",
                    models.IntegerField(
                        default=2000, help_text="How many blocks to ask for at once."
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("leased_at", models.DateTimeField(null=True)),
                ("caught_up_at", models.DateTimeField(null=True)),
                ("fault", models.CharField(blank=True, max_length=200)),
                ("is_fault_reported", models.BooleanField(default=False)),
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
            model_name="address",
            name="wallet",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="usdc.wallet"
            ),
        ),
        migrations.AddIndex(
            model_name="transfer",
            index=models.Index(
                fields=["merchant", "status"], name="usdc_transf_merchan_ea3992_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="transfer",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("block__isnull", False), models.Q(("status", "dropped"), _negated=True)
                ),
                fields=("transaction", "address", "sender", "value", "twin"),
                name="one_transfer_per_log",
            ),
        ),
        migrations.AddConstraint(
            model_name="transfer",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    models.Q(("nonce", ""), _negated=True),
                    models.Q(("status", "dropped"), _negated=True),
                ),
                fields=("nonce", "address", "sender"),
                name="one_transfer_per_authorization",
            ),
        ),
        migrations.AddConstraint(
            model_name="wallet",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)),
                fields=("merchant",),
                name="one_current_wallet",
            ),
        ),
        migrations.AddConstraint(
            model_name="wallet",
            constraint=models.UniqueConstraint(
                condition=models.Q(("confirmed_at__isnull", False)),
                fields=("chain", "first_address", "is_fixed"),
                name="one_merchant_per_wallet",
            ),
        ),
        migrations.AddConstraint(
            model_name="address",
            constraint=models.UniqueConstraint(
                fields=("chain", "address"), name="one_watcher_per_address"
            ),
        ),
        migrations.AddConstraint(
            model_name="address",
            constraint=models.UniqueConstraint(
                fields=("wallet", "customer"), name="one_address_per_customer"
            ),
        ),
    ]
