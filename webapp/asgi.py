"""HTTP runs as WSGI on a pool of threads, which keeps database connections open and streams large files."""

from a2wsgi import WSGIMiddleware
from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.wsgi import get_wsgi_application
from django.urls import re_path

from webapp.live import FarmEvents

THREADS = 24

application = ProtocolTypeRouter(
    {
        "http": WSGIMiddleware(get_wsgi_application(), workers=THREADS),  # type: ignore[arg-type]
        "websocket": AuthMiddlewareStack(
            URLRouter([re_path(r"^(farms/(?P<farm_id>[0-9]{1,18})/live/$)?", FarmEvents.as_asgi())])
        ),
    }
)
