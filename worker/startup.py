"""Starting Django, for the commands that need it."""

import os
import sys

from filelock import FileLock

from webapp.data_folder import data_folder


def start_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()


def migrate() -> None:
    """Create the database or bring it up to date, one process at a time."""
    from django.core.management import call_command
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    mask = os.umask(0o077)  # SQLite would make its file readable by everyone
    try:
        with FileLock(data_folder() / "migrate.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                print("Preparing the database…", file=sys.stderr)
                call_command("migrate", verbosity=0, skip_checks=True)
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {error}")
    finally:
        os.umask(mask)
