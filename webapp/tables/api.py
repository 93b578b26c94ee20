from pathlib import PurePath
from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.roles import Action
from labeling.errors import ConflictError
from labeling.tables import services
from labeling.tables.models import TableImport
from webapp.rest.protocol import JsonParser
from webapp.rest.views import FarmViewSet
from webapp.tables.serializers import (
    TableConfirmationSerializer,
    TableImportSerializer,
    TableImportSummarySerializer,
    TableMappingSerializer,
    TableUploadSerializer,
)


class TableImportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """Lab results, pigs or events from CSV or Excel. Send the file and wait for the state `mapping`; `map`
    its columns and answer its questions until it is `ready`; then `confirm` it."""

    queryset = TableImport.objects.select_related("job")
    serializer_class = TableImportSerializer
    parser_classes = [JsonParser, MultiPartParser]
    filterset_fields = ["content", "state"]

    def get_object(self) -> TableImport:
        return services.open_import(self.member, super().get_object())

    @extend_schema(responses=TableImportSummarySerializer(many=True))
    def list(self, request: Request, *_args: Any, **_path: Any) -> Response:
        page = self.paginate_queryset(self.filter_queryset(services.list_imports(self.member)))
        return self.get_paginated_response(TableImportSummarySerializer(page, many=True).data)

    @extend_schema(request={"multipart/form-data": TableUploadSerializer})
    def create(self, request: Request, **_path: Any) -> Response:
        self.member.require(Action.ENTER_RESULTS)  # before the body is read onto the disk
        return self.created(services.start_import(self.member, **self.sent(TableUploadSerializer)))

    def destroy(self, request: Request, **_path: Any) -> Response:
        """Drop a file that has not been imported."""
        services.discard_import(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=TableMappingSerializer)
    @action(detail=True, methods=["post"], url_path="map", parser_classes=[JsonParser])
    def map_columns(self, request: Request, **_path: Any) -> Response:
        """Change how the file is read, and make a new preview. What is not sent stays as it is."""
        table_import = self.get_object()
        return self.answer(
            services.choose_mapping(self.member, table_import, **self.sent(TableMappingSerializer))
        )

    @extend_schema(request=TableConfirmationSerializer)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, **_path: Any) -> Response:
        """Import what the preview shows."""
        table_import = self.get_object()
        sent = self.sent(TableConfirmationSerializer)
        return self.answer(services.confirm_import(self.member, table_import, **sent))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_path: Any) -> Response:
        """Take back what the file added, and bring back what it changed."""
        return self.answer(services.undo_import(self.member, self.get_object()))

    @extend_schema(responses={(200, "text/csv"): bytes})
    @action(detail=True)
    def report(self, request: Request, **_path: Any) -> FileResponse:
        """What becomes, or became, of each part of the file, by row and column."""
        table_import = self.get_object()
        if not table_import.report:
            raise ConflictError(
                _("There is no report until the file has been read and its questions answered.")
            )
        name = f"{PurePath(table_import.file_name).stem}-report.csv"
        return FileResponse(default_storage.open(table_import.report), as_attachment=True, filename=name)

    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    @action(detail=True)
    def file(self, request: Request, **_path: Any) -> FileResponse:
        """The file as it was sent."""
        table_import = self.get_object()
        return FileResponse(
            default_storage.open(table_import.key),
            as_attachment=True,
            filename=table_import.file_name,
            content_type="application/octet-stream",
        )
