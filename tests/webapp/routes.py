"""Every address under a farm, read from the URL configuration so that a new one cannot be forgotten."""

import re

from webapp.rest.urls import farm as farm_api
from webapp.urls import farm_pages


def farm_addresses(farm, rows):
    """Each address, with the id of the row in `rows` whose kind it names."""
    for prefix, patterns in [("/farms", farm_pages), ("/api/farms", farm_api.urls)]:
        for pattern in patterns:
            route = str(pattern.pattern).replace("<task:task>", "eyes")
            if kind := re.match(r"([\w-]+?)(?:(?<=ch)e)?s/<id:pk>", route):
                route = route.replace("<id:pk>", str(getattr(rows, kind[1].replace("-", "_")).pk))
            yield f"{prefix}/{farm.pk}/{route}", bool(kind)
