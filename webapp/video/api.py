from typing import IO, Any

from django.core.files.storage import default_storage
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.roles import Action
from labeling.footage.pixels import full_jpeg, thumbnail_jpeg
from labeling.video import clips, receiving
from labeling.video.models import Clip, SetAsideFrame
from labeling.video.previews import current_preview, preview_key
from labeling.video.retention import kept_for, set_retention
from labeling.video.sampling import bring_back, read_set_aside
from webapp.footage.api import PICTURE
from webapp.footage.links import KEEP_FOR_GOOD
from webapp.rest.filters import IdFilter
from webapp.rest.views import FarmViewSet
from webapp.video import serializers


class BytesParser(BaseParser):
    media_type = "application/octet-stream"

    def parse(self, stream: IO[bytes], *_about: Any) -> Any:
        return {"content": stream.read(receiving.PIECE_BYTES + 1)}


class ClipFilter(filters.FilterSet):
    camera = IdFilter()
    state = filters.ChoiceFilter(choices=Clip.State.choices)


class ClipViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """Videos. Create one, send its `pieces`, and `sample` it if its state becomes `ready`."""

    needs = Action.UPLOAD
    queryset = clips.with_frame_counts(Clip.objects.select_related("job").defer("preview"))
    serializer_class = serializers.ClipSerializer
    filterset_class = ClipFilter

    @extend_schema(responses=dict.fromkeys([200, 201], serializers.ClipSerializer))
    def create(self, request: Request, **_path: Any) -> Response:
        """A file of the same name, size and fingerprint is answered with 200 and its clip, to go on with."""
        clip, is_new = receiving.start_clip(self.member, **self.sent())
        return self.created(clip) if is_new else self.answer(clip)

    @extend_schema(request=serializers.ClipCorrectionSerializer)
    def partial_update(self, request: Request, **_path: Any) -> Response:
        """Correct its camera, sow or start. Its frames follow, and are staged again."""
        sent = self.sent(serializers.ClipCorrectionSerializer, partial=True)
        return self.answer(clips.correct_clip(self.member, self.get_object(), **sent))

    def destroy(self, request: Request, **_path: Any) -> Response:
        """Take it back, and delete its file."""
        clips.take_back_clip(self.member, self.get_object(), discard=True)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request={BytesParser.media_type: bytes}, parameters=[serializers.OffsetSerializer])
    @action(detail=True, methods=["post"], parser_classes=[BytesParser])
    def pieces(self, request: Request, **_path: Any) -> Response:
        """Add the next `piece_bytes` of the file. Sending a piece again adds nothing."""
        clip, asked = self.get_object(), self._asked(serializers.OffsetSerializer)
        content = dict(request.data).get("content", b"")
        return self.answer(receiving.add_piece(self.member, clip, content=content, **asked))

    @extend_schema(responses=PICTURE)
    @action(detail=True)
    def poster(self, request: Request, **_path: Any) -> HttpResponseBase:
        """Its first picture, whole and with the burnt-in clock."""
        return FileResponse(default_storage.open(self.get_object().poster_key))

    @extend_schema(responses=serializers.PreviewSerializer)
    @action(detail=True)
    def preview(self, request: Request, **_path: Any) -> Response:
        """What each threshold would keep, as last previewed. Empty once its camera's settings change."""
        return Response(serializers.preview_of(self.get_object()))

    @extend_schema(request=serializers.PreviewStartSerializer, responses={202: serializers.ClipSerializer})
    @preview.mapping.post
    def start_preview(self, request: Request, **_path: Any) -> Response:
        """Preview 60 frames with its camera's present settings; follow `preview_job`."""
        clip = clips.start_preview(
            self.member, self.get_object(), **self.sent(serializers.PreviewStartSerializer)
        )
        return self.answer(clip, status.HTTP_202_ACCEPTED)

    @extend_schema(parameters=[serializers.PreviewPictureSerializer], responses=PICTURE)
    @action(detail=True, url_path="preview-picture")
    def preview_picture(self, request: Request, **_path: Any) -> HttpResponseBase:
        """A small copy of one of the preview's samples."""
        clip, asked = self.get_object(), self._asked(serializers.PreviewPictureSerializer)
        preview = current_preview(clip)
        if not preview or asked["number"] >= len(preview["samples"]):
            raise NotFound(_("The preview has no such picture now."))
        key = preview_key(clip, preview["job"], **asked)
        return FileResponse(default_storage.open(key), headers=KEEP_FOR_GOOD)

    @extend_schema(request=serializers.ThresholdSerializer, responses={202: serializers.ClipSerializer})
    @action(detail=True, methods=["post"])
    def sample(self, request: Request, **_path: Any) -> Response:
        """Take its frames; follow `job`."""
        clip = clips.start_sampling(
            self.member, self.get_object(), **self.sent(serializers.ThresholdSerializer)
        )
        return self.answer(clip, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None, responses=serializers.ClipTakenBackSerializer)
    @action(detail=True, methods=["post"], url_path="take-back")
    def take_back(self, request: Request, **_path: Any) -> Response:
        """Remove its frames that nobody has worked on and no model has learnt from."""
        return Response({"removed": clips.take_back_clip(self.member, self.get_object())})

    @action(detail=False, serializer_class=serializers.RetentionSerializer, filterset_class=None)
    def retention(self, request: Request, **_path: Any) -> Response:
        """For how long a video's file is kept after its frames were taken."""
        return Response({"days": kept_for(self.member.farm).days})

    @retention.mapping.post
    def set_retention(self, request: Request, **_path: Any) -> Response:
        """Change that, for the videos already here too."""
        set_retention(self.member, **self.sent())
        return self.retention(request)

    def _asked(self, kind: Any) -> dict[str, Any]:
        asked = kind(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return dict(asked.validated_data)


class SetAsideFilter(filters.FilterSet):
    clip = IdFilter()


class SetAsideViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """Damaged, black and blurred frames of videos."""

    needs = Action.UPLOAD
    queryset = SetAsideFrame.objects.all()
    serializer_class = serializers.SetAsideFrameSerializer
    filterset_class = SetAsideFilter

    @extend_schema(responses=PICTURE)
    @action(detail=True)
    def image(self, request: Request, **_path: Any) -> HttpResponseBase:
        """Its pixels, with its camera's clock blacked out."""
        return HttpResponse(full_jpeg(read_set_aside(self.get_object())), "image/jpeg")

    @extend_schema(responses=PICTURE)
    @action(detail=True)
    def thumbnail(self, request: Request, **_path: Any) -> HttpResponseBase:
        """A small copy."""
        small = thumbnail_jpeg(read_set_aside(self.get_object()))
        return HttpResponse(small, "image/jpeg", headers=KEEP_FOR_GOOD)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="bring-back")
    def bring_back(self, request: Request, **_path: Any) -> Response:
        """Make it a frame after all."""
        aside = self.get_object()
        bring_back(self.member, aside)
        return self.answer(aside)
