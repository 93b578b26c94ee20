from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.accounts.roles import Action
from labeling.errors import RefusedError
from labeling.footage import uploads
from labeling.footage.models import Upload, UploadFile
from labeling.footage.removal import take_back_upload
from webapp.rest.fields import ModelSerializer
from webapp.rest.views import FarmViewSet


class UploadSerializer(ModelSerializer):
    stalled = serializers.BooleanField(
        source="is_stalled", read_only=True, help_text="Its job failed or was cancelled."
    )
    added = serializers.IntegerField(read_only=True)
    labelled = serializers.IntegerField(read_only=True)
    duplicates = serializers.IntegerField(read_only=True)
    problems = serializers.IntegerField(read_only=True)

    class Meta:
        model = Upload
        read_only_fields = ["state", "job", "classes", "empty_images", "class_map"]
        fields = [
            *("id", "task", "camera", "pig", "taken_at", "created_at", *read_only_fields),
            *("stalled", "added", "labelled", "duplicates", "problems"),
        ]


class UploadFileSerializer(serializers.ModelSerializer):
    class Meta:
        model = UploadFile
        fields = ["path", "outcome", "labelled", "problem"]


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="Each file's path within its folder, in the same order. Without them, names are used.",
    )


class MappingSerializer(serializers.Serializer):
    class_map = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        help_text='Their name to ours, or to "" to leave it out.',
    )
    empty_is_labelled = serializers.BooleanField(
        default=False, help_text="Whether an image listed without objects is known to be empty."
    )


class TakenBackSerializer(serializers.Serializer):
    removed = serializers.IntegerField()


class UploadViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, FarmViewSet):
    """Create an upload, send `files`, `finish` it, and `map` its classes if its state becomes `mapping`."""

    queryset = uploads.with_outcomes(Upload.objects.select_related("job"))
    serializer_class = UploadSerializer

    def create(self, request: Request, **_path: Any) -> Response:
        return self.created(uploads.start_upload(self.member, **self.sent()))

    def destroy(self, request: Request, **_path: Any) -> Response:
        """Drop the files that have not become frames yet."""
        uploads.discard_upload(self.member, self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=UploadFileSerializer(many=True))
    @action(detail=True, parser_classes=[MultiPartParser], queryset=Upload.objects.all())
    def files(self, request: Request, **_path: Any) -> Response:
        """What became of each file."""
        page = self.paginate_queryset(self.get_object().files.all())
        return self.get_paginated_response(UploadFileSerializer(page, many=True).data)

    @extend_schema(request=FilesSerializer, responses={204: None})
    @files.mapping.post
    def add_files(self, request: Request, **_path: Any) -> Response:
        """Add up to 100 images, COCO files or zips. Sending a file again adds nothing."""
        upload = self.get_object()
        self.member.require(Action.UPLOAD)  # before the body is read onto the disk
        sent = self.sent(FilesSerializer)
        paths = sent.get("paths") or [file.name for file in sent["files"]]
        if len(paths) != len(sent["files"]):
            raise RefusedError(_("Send one path for each file."), "paths")
        uploads.add_files(self.member, upload, list(zip(paths, sent["files"], strict=True)))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def finish(self, request: Request, **_path: Any) -> Response:
        """Say that all files have been sent."""
        return self.answer(uploads.finish_upload(self.member, self.get_object()))

    @extend_schema(request=MappingSerializer)
    @action(detail=True, methods=["post"], url_path="map")
    def map_classes(self, request: Request, **_path: Any) -> Response:
        """Match each of the upload's `classes` to one of ours."""
        return self.answer(
            uploads.map_classes(self.member, self.get_object(), **self.sent(MappingSerializer))
        )

    @extend_schema(request=None, responses=TakenBackSerializer)
    @action(detail=True, methods=["post"], url_path="take-back")
    def take_back(self, request: Request, **_path: Any) -> Response:
        """Remove its frames that nobody has worked on and no model has learnt from."""
        return Response({"removed": take_back_upload(self.member, self.get_object())})
