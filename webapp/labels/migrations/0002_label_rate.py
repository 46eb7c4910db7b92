from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("labels", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="label",
            name="rate_hz",
            field=models.FloatField(help_text="The sample rate that its seconds were counted at.", null=True),
        ),
    ]
