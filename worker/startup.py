"""Starting Django, for the commands that need it."""

import os


def start_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()
