from django.utils.translation import gettext as _
from rest_framework import serializers

from labeling.annotations.models import PredictedObject, Prediction, Revision
from labeling.annotations.shapes import MAX_SHAPES, SIDES
from labeling.vocabulary import Task
from webapp.rest.fields import RowId


class ClassSerializer(serializers.Serializer):
    key = serializers.CharField()
    name = serializers.CharField()
    hotkey = serializers.CharField()
    task = serializers.CharField()


class MaskSerializer(serializers.Serializer):
    """COCO's compressed run-length encoding."""

    size = serializers.ListField(
        child=serializers.IntegerField(), min_length=2, max_length=2, help_text="Height, width."
    )
    counts = serializers.CharField(trim_whitespace=False)


def box_field(**options: bool) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.FloatField(min_value=-1e6, max_value=1e6),
        min_length=4,
        max_length=4,
        help_text="x, y, width and height, in pixels.",
        **options,  # type: ignore[arg-type]
    )


class ShapeSerializer(serializers.Serializer):
    id = serializers.UUIDField(required=False)
    label = serializers.CharField(max_length=20)  # type: ignore[assignment]
    box = box_field(required=False, allow_null=True)
    mask = MaskSerializer(required=False, allow_null=True)
    side = serializers.ChoiceField(SIDES, required=False)
    pig = RowId(required=False, allow_null=True)
    prelabel = RowId(required=False, allow_null=True, help_text="The predicted object that it started from.")
    tag_point = serializers.ListField(
        child=serializers.FloatField(), min_length=2, max_length=2, required=False, allow_null=True
    )
    from_hormones = serializers.BooleanField(
        write_only=True, required=False, help_text="Its class was taken from the hormones."
    )
    reason = serializers.CharField(
        max_length=500, allow_blank=True, required=False, help_text="For going against a firm hormone stage."
    )
    model = serializers.IntegerField(read_only=True, allow_null=True)
    provenance = serializers.CharField(read_only=True)
    origin = serializers.CharField(
        required=False, help_text="Worked out on saving. Send it with a class that an undo brought back."
    )
    touches_edge = serializers.BooleanField(read_only=True)


class RevisionSerializer(serializers.ModelSerializer):
    id = serializers.UUIDField(source="uuid")
    based_on = serializers.UUIDField(source="based_on.uuid", allow_null=True)
    author = serializers.CharField(source="author.name", allow_null=True)
    shapes = ShapeSerializer(many=True)

    class Meta:
        model = Revision
        fields = [
            "id",
            "based_on",
            "author",
            "source",
            "created_at",
            "finished",
            "conflicted",
            "second_reading",
            "shapes",
        ]


class SaveSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="uuid", help_text="Made by you, so that sending it again adds nothing.")
    based_on = serializers.UUIDField(
        allow_null=True, default=None, help_text="The revision you started from."
    )
    finished = serializers.BooleanField(default=True)
    shapes = serializers.ListField(child=ShapeSerializer(), max_length=MAX_SHAPES)
    hormones_visible = serializers.BooleanField(default=False)
    prelabels_visible = serializers.BooleanField(default=False)
    seconds = serializers.FloatField(min_value=0, max_value=1e9, default=0)
    author = RowId(required=False, help_text="If given, the save is refused unless this is your user id.")


class ConflictSerializer(serializers.Serializer):
    detail = serializers.CharField()
    yours = RevisionSerializer()
    theirs = RevisionSerializer()


class PredictedObjectSerializer(serializers.ModelSerializer):
    box = box_field()
    mask = MaskSerializer(allow_null=True)
    label = serializers.CharField(source="shown_label")  # type: ignore[assignment]
    checked = serializers.BooleanField(
        source="is_checked", help_text="A person gave it this class on the contact sheet."
    )

    class Meta:
        model = PredictedObject
        fields = ["id", "label", "checked", "score", "probabilities", "box", "mask"]


class PrelabelsSerializer(serializers.ModelSerializer):
    model_name = serializers.SerializerMethodField()
    objects = PredictedObjectSerializer(source="shown", many=True)

    class Meta:
        model = Prediction
        fields = ["model", "model_name", "objects"]

    def get_model_name(self, prediction: Prediction) -> str:
        return prediction.model.name if prediction.model else _("an imported file")


class QueueRequestSerializer(serializers.Serializer):
    task = serializers.ChoiceField(Task.choices)
    mode = serializers.ChoiceField(["label", "review"], default="label")
    count = serializers.IntegerField(min_value=1, max_value=10, default=1)
    exclude = serializers.ListField(child=RowId(), max_length=500, default=list)
    filters = serializers.DictField(
        child=serializers.CharField(allow_blank=True), default=dict, help_text="As for listing frames."
    )
    recount = serializers.BooleanField(
        default=True, help_text="If false, what remains is counted only once the queue runs dry."
    )


class FlagSerializer(serializers.Serializer):
    comment = serializers.CharField(source="flag", max_length=2000)
    by = serializers.CharField(source="flagged_by.name", read_only=True)


class PresenceSerializer(serializers.Serializer):
    others = serializers.ListField(child=serializers.CharField())


class RestoreSerializer(serializers.Serializer):
    revision = serializers.UUIDField()
    based_on = serializers.UUIDField(help_text="The frame's latest revision, as you last saw it.")


class StallSerializer(serializers.Serializer):
    stall = serializers.CharField()
    pig = serializers.IntegerField(source="pig_id", allow_null=True)
    box = box_field()
