"""Starting Django for the commands that need the site's database."""

import os

from inference.errors import InputError


def load_site() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, connection

    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    try:
        django.setup()
        connection.ensure_connection()
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from None
    except DatabaseError as error:
        raise InputError(f"The database cannot be opened ({str(error).splitlines()[0]}).") from None


def require_current_database() -> None:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    migrations = MigrationExecutor(connection)
    if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
        raise InputError("The database is not ready for this version; run `sowsight serve` first.")
