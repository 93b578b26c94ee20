from django.urls import path

from webapp.tables import pages as views
from webapp.tables.api import TableImportViewSet

pages = [
    path("table-imports/", views.imports, name="table-imports"),
    path("table-imports/example/", views.example, name="table-example"),
    path("table-imports/<id:pk>/", views.one_import, name="table-import"),
    path("table-imports/<id:pk>/undo/", views.undo, name="undo-table-import"),
    path("table-imports/<id:pk>/discard/", views.discard, name="discard-table-import"),
]
api = [
    ("table-imports", TableImportViewSet, "table-import"),
]
