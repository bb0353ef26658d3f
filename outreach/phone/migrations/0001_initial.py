import uuid

import django.db.models.deletion
from django.db import migrations, models

import outreach.phone.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("cases", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.UUIDField(
                        default=uuid.uuid4, help_text="Its delivery's, if ours.", unique=True
                    ),
                ),
                ("sid", models.CharField(blank=True, db_index=True, max_length=40)),
                ("number", models.CharField(max_length=40)),
                ("is_returned", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("dialling", "Dialling"),
                            ("talking", "Talking"),
                            ("ended", "Ended"),
                        ],
                        default="dialling",
                        max_length=10,
                    ),
                ),
                (
                    "stored_facts",
                    models.JSONField(help_text="Null where it only takes a message.", null=True),
                ),
                (
                    "case_revision",
                    models.IntegerField(default=0, help_text="After the call's own last effect."),
                ),
                ("outcome", models.CharField(blank=True, max_length=20)),
                ("reached_them", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField()),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Clip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=outreach.phone.models.new_token, max_length=40, unique=True
                    ),
                ),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("mp3", models.BinaryField()),
                ("made_at", models.DateTimeField(db_index=True)),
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
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(db_index=True, max_length=16)),
                ("name", models.CharField(max_length=200, verbose_name="whose number it is")),
                ("covers_calls", models.BooleanField(default=True)),
                ("covers_texts", models.BooleanField(default=False)),
                ("given_on", models.DateField()),
                ("source", models.CharField(max_length=300)),
                ("voided_at", models.DateTimeField(null=True)),
                (
                    "customer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="consents",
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
            name="CallTurn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("heard", models.TextField(blank=True)),
                ("said", models.TextField()),
                ("state", models.JSONField()),
                ("is_last", models.BooleanField(default=False)),
                ("transfers", models.BooleanField(default=False)),
                ("twiml", models.TextField(blank=True, help_text="As it was first given.")),
                (
                    "call",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="phone.call",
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
                    models.UniqueConstraint(fields=("call", "number"), name="one_per_turn")
                ],
            },
        ),
        migrations.CreateModel(
            name="DoNotCall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(max_length=16)),
                (
                    "by_keyword",
                    models.BooleanField(default=False, help_text="Only then can START undo it."),
                ),
                ("asked_at", models.DateTimeField()),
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
                    models.UniqueConstraint(fields=("merchant", "number"), name="one_stop")
                ],
            },
        ),
        migrations.CreateModel(
            name="Keyword",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sid", models.CharField(max_length=40)),
                ("number", models.CharField(max_length=16)),
                ("word", models.CharField(max_length=20)),
                ("received_at", models.DateTimeField()),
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
                    models.UniqueConstraint(fields=("merchant", "sid"), name="one_keyword")
                ],
            },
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
                ("account_sid", models.CharField(blank=True, max_length=34)),
                ("encrypted_auth_token", models.TextField(blank=True)),
                (
                    "number",
                    models.CharField(
                        blank=True, help_text="Blank until it is connected.", max_length=16
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=outreach.phone.models.new_token, max_length=40, unique=True
                    ),
                ),
                ("transfer_number", models.CharField(blank=True, max_length=16)),
                ("faq", models.JSONField(default=list, help_text="Pairs of question and answer.")),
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
                "constraints": [models.UniqueConstraint(fields=("merchant",), name="one_line")],
            },
        ),
    ]
