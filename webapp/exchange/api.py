from typing import Any

from django.http import FileResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.roles import Action
from labeling.exchange.models import Export
from labeling.exchange.services import delete_export, open_export, start_export
from labeling.training.models import DatasetVersion
from webapp.exchange.filters import narrowed_by
from webapp.footage.filters import FrameFilter
from webapp.rest.fields import FarmRow
from webapp.rest.views import FarmViewSet

BLOCK_BYTES = 2**20


class ExportSerializer(serializers.ModelSerializer):
    dataset = FarmRow(
        queryset=DatasetVersion.objects.all(),
        required=False,
        allow_null=True,
        help_text="A dataset version, in place of a task: the `dataset.id` of a model.",
    )
    filter = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        write_only=True,
        help_text='Parameters of the list of frames, such as `{"pig": 7, "since": "2026-03-01"}`.',
    )
    ready = serializers.BooleanField(source="is_ready", read_only=True)
    notices = serializers.ListField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Export
        read_only_fields = ["selection", "job", "frames", "shapes", "size"]
        fields = [
            *("id", "task", "format", "dataset", "filter", "accepted_only", "with_images", "with_hormones"),
            *("ready", *read_only_fields, "notices", "created_at"),
        ]
        extra_kwargs = {"task": {"required": False}}

    def validate_filter(self, query: dict[str, str]) -> dict[str, str]:
        known = [name for name in FrameFilter.base_filters if name != "task"]
        if unknown := [name for name in query if name not in known]:
            message = _("There is no filter “%(name)s”. There are: %(known)s.")
            raise serializers.ValidationError(message % {"name": unknown[0], "known": ", ".join(known)})
        return query


class ExportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """Labels as COCO, YOLO, VOC or CSV. Create one, wait until it is `ready`, then `download` it."""

    needs = Action.EXPORT
    queryset = Export.objects.defer(*Export.LONG_FIELDS)
    serializer_class = ExportSerializer

    def create(self, request: Request, **_path: Any) -> Response:
        sent = self.sent()
        narrowing = narrowed_by(sent.pop("filter", {}), self.member, request)
        return self.created(start_export(self.member, **sent, **narrowing))

    def destroy(self, request: Request, **_path: Any) -> Response:
        delete_export(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={(200, "application/zip"): bytes})
    @action(detail=True)
    def download(self, request: Request, **_path: Any) -> FileResponse:
        """A zip with the labels and, if asked for, the images."""
        export = self.get_object()
        file = open_export(self.member, export)
        response = FileResponse(file, as_attachment=True, filename=export.file_name)
        response.block_size = BLOCK_BYTES
        return response
