from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.herd.models import Camera
from labeling.video.cameras import settings_of
from labeling.video.models import CameraSettings
from labeling.video.setup import FIELDS, save_camera_settings
from webapp.rest.views import FarmViewSet
from webapp.video.serializers import Number


def _box() -> serializers.ListField:
    about = "x, y, width and height, as shares of the camera's picture."
    return serializers.ListField(child=Number(), min_length=4, max_length=4, allow_null=True, help_text=about)


class CameraSettingsSerializer(serializers.ModelSerializer):
    region = _box()
    clock_mask = _box()
    move_earlier = serializers.BooleanField(
        write_only=True, default=True, help_text="A new zone or offset also moves the frames already here."
    )

    class Meta:
        model = CameraSettings
        fields = [*FIELDS, "move_earlier"]


class CameraSettingsViewSet(FarmViewSet):
    queryset = Camera.objects.all()
    serializer_class = CameraSettingsSerializer

    @action(detail=True, url_path="settings")
    def read_settings(self, request: Request, **_path: Any) -> Response:
        """How a camera's videos are sampled, where its clock is, and what that clock says."""
        return Response(self.get_serializer(settings_of(self.member.farm, self.get_object())).data)

    @extend_schema(request=CameraSettingsSerializer)
    @read_settings.mapping.patch
    def change_settings(self, request: Request, **_path: Any) -> Response:
        """The clock mask also applies to the frames already here; the region only to those taken later."""
        settings = save_camera_settings(self.member, self.get_object(), **self.sent(partial=True))
        return Response(self.get_serializer(settings).data)
