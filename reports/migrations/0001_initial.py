import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DailyFigures",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("currency", models.CharField(max_length=3)),
                (
                    "revision",
                    models.CharField(
                        help_text="The day and the ledger's last hash.", max_length=80
                    ),
                ),
                ("figures", models.JSONField()),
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
                "verbose_name_plural": "daily figures",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("merchant", "currency"), name="one_set_of_figures"
                    )
                ],
            },
        ),
    ]
