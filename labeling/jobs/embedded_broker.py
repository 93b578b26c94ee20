"""The broker that needs no server: Celery's SQLAlchemy transport on a SQLite file of its own."""

from kombu.transport import sqlalchemy

from labeling.jobs.celery import app
from labeling.jobs.kinds import QUEUES


class Transport(sqlalchemy.Transport):
    # As a transport option it would be passed on to SQLAlchemy, which refuses it.
    polling_interval = 0.2


def create_queues() -> None:
    """Before the workers start, or they race to create its tables."""
    with app.connection_for_write() as broker:
        for name in QUEUES:
            broker.default_channel.queue_declare(name)
