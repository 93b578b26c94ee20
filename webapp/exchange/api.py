from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.roles import Action
from labeling.errors import ConflictError
from labeling.exchange.models import Export
from labeling.exchange.services import delete_export, start_export
from webapp.rest.views import FarmViewSet

BLOCK_BYTES = 2**20


class ExportSerializer(serializers.ModelSerializer):
    ready = serializers.BooleanField(source="is_ready", read_only=True)

    class Meta:
        model = Export
        read_only_fields = ["job", "frames", "size"]
        fields = ["id", "task", "accepted_only", "with_images", "ready", *read_only_fields, "created_at"]


class ExportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """COCO exports. Create one, wait until it is `ready`, then `download` it."""

    needs = Action.EXPORT
    queryset = Export.objects.all()
    serializer_class = ExportSerializer

    def create(self, request: Request, **_path: Any) -> Response:
        return self.created(start_export(self.member, **self.sent()))

    def destroy(self, request: Request, **_path: Any) -> Response:
        delete_export(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={(200, "application/zip"): bytes})
    @action(detail=True)
    def download(self, request: Request, **_path: Any) -> FileResponse:
        """A zip with `annotations.json` and the images."""
        export = self.get_object()
        if not export.is_ready:
            raise ConflictError(_("This export is not ready yet."))
        response = FileResponse(
            default_storage.open(export.key), as_attachment=True, filename=export.file_name
        )
        response.block_size = BLOCK_BYTES
        return response
