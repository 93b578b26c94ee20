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
from labeling.footage.choices import FOLDER, NAME_PARTS, suggest_class
from labeling.footage.dry_run import dry_run
from labeling.footage.inspection import contents_of
from labeling.footage.mapping import map_classes
from labeling.footage.models import Upload, UploadFile
from labeling.footage.undoing import take_back_upload
from webapp.footage.forms import data_url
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
        read_only_fields = [
            "state",
            "job",
            "classes",
            "empty_images",
            "class_map",
            "prelabelled",
            "filled",
            "taken_back",
        ]
        fields = [
            *("id", "task", "camera", "pig", "taken_at", "dry_run", "created_at", *read_only_fields),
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
    """Whatever is left out is as the dry run suggests."""

    class_map = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text='Their name to ours, or to "" to leave it out.',
    )
    empty_is_labelled = serializers.BooleanField(
        required=False, help_text="Whether an image listed without objects is known to be empty."
    )
    as_prelabels = serializers.BooleanField(required=False, help_text="Otherwise they are your labels.")
    pig_from = serializers.ChoiceField(
        [FOLDER, *NAME_PARTS],
        required=False,
        allow_blank=True,
        help_text="Where a sow's tag is: the picture's folder, or that part of its name between underscores.",
    )
    time_from_names = serializers.BooleanField(required=False)
    add_pigs = serializers.BooleanField(
        required=False, help_text="Whether to add pigs that the labels name and the herd lacks."
    )


class DryRunSerializer(serializers.Serializer):
    choices = MappingSerializer()
    formats = serializers.ListField(child=serializers.CharField())
    unmatched = serializers.ListField(child=serializers.CharField(), help_text="Classes that need a choice.")
    added = serializers.IntegerField()
    duplicates = serializers.IntegerField()
    labelled = serializers.IntegerField()
    prelabelled = serializers.IntegerField()
    filled = serializers.IntegerField(help_text="Frames already here that gain a sow, time, camera or group.")
    with_pig = serializers.IntegerField()
    with_time = serializers.IntegerField()
    objects = serializers.DictField(child=serializers.IntegerField(), help_text="By our class.")
    new_pigs = serializers.ListField(child=serializers.CharField())
    problems = serializers.ListField(child=serializers.CharField())


class FoundClassSerializer(serializers.Serializer):
    name = serializers.CharField()
    objects = serializers.IntegerField()
    suggested = serializers.CharField(allow_null=True)
    samples = serializers.ListField(child=serializers.CharField(), help_text="Crops, as data URLs.")


class TakenBackSerializer(serializers.Serializer):
    removed = serializers.IntegerField(help_text="Frames that it had added.")
    restored = serializers.IntegerField(help_text="Earlier frames that are again as they were.")
    kept = serializers.IntegerField(help_text="Frames of either kind that are in use.")
    pigs = serializers.IntegerField(help_text="Pigs that it had added, now removed.")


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
        """Add up to 100 images, label files, tables or zips. Sending a file again adds nothing."""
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

    @extend_schema(responses=FoundClassSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def classes(self, request: Request, **_path: Any) -> Response:
        """The classes of its labels, with a few crops of each while it waits to be mapped."""
        upload = self.get_object()
        samples = contents_of(upload).samples if upload.state == Upload.State.MAPPING else {}
        return Response(
            [
                {
                    "name": name,
                    "objects": count,
                    "suggested": suggest_class(upload.task, name),
                    "samples": [data_url(crop) for crop in samples.get(name, [])],
                }
                for name, count in upload.classes
            ]
        )

    @extend_schema(request=MappingSerializer, responses=DryRunSerializer)
    @action(detail=True, methods=["post"], url_path="dry-run")
    def try_out(self, request: Request, **_path: Any) -> Response:
        """What `map` would do with the same body. Changes nothing."""
        plan = dry_run(self.member, self.get_object(), **self.sent(MappingSerializer, partial=True))
        return Response(DryRunSerializer(plan).data)

    @extend_schema(request=MappingSerializer)
    @action(detail=True, methods=["post"], url_path="map")
    def map_classes(self, request: Request, **_path: Any) -> Response:
        """Match each of the upload's `classes` to one of ours, and import it."""
        return self.answer(
            map_classes(self.member, self.get_object(), **self.sent(MappingSerializer, partial=True))
        )

    @extend_schema(request=None, responses=TakenBackSerializer)
    @action(detail=True, methods=["post"], url_path="take-back")
    def take_back(self, request: Request, **_path: Any) -> Response:
        """Undo all that it added, except on frames that someone has worked on or a model has learnt from."""
        return Response(TakenBackSerializer(take_back_upload(self.member, self.get_object())).data)
