from dataclasses import fields

from django.utils.translation import gettext as _
from rest_framework import serializers

from labeling.herd.models import HerdEvent
from labeling.staging.evidence import CutOffs, Event
from labeling.staging.hours import STAGES
from labeling.staging.verdicts import Certainty
from webapp.rest.fields import Moment


class BandSerializer(serializers.Serializer):
    since = serializers.DateTimeField()
    until = serializers.DateTimeField()
    stage = serializers.CharField()
    certainty = serializers.ChoiceField(Certainty.choices)


class ChartEventSerializer(serializers.Serializer):
    kind = serializers.CharField()
    name = serializers.SerializerMethodField()
    at = serializers.DateTimeField()
    time_known = serializers.BooleanField()
    until = serializers.DateTimeField(allow_null=True)

    def get_name(self, event: Event) -> str:
        kind = str(HerdEvent.Kind(event.kind).label)
        finding = event.finding and HerdEvent.Finding(event.finding).label
        return _("%(event)s: %(finding)s") % {"event": kind, "finding": finding} if finding else kind


class MomentSerializer(serializers.Serializer):
    at = Moment()


class StageSerializer(serializers.Serializer):
    stage = serializers.CharField(help_text="One of the four stages, `unknown` or `conflict`.")
    certainty = serializers.ChoiceField(Certainty.choices)
    headline = serializers.CharField()
    sentence = serializers.CharField()
    reason = serializers.CharField()
    basis = serializers.CharField()
    support = serializers.DictField(
        child=serializers.FloatField(),
        help_text="Each stage's share of the hours that fit. Not a probability.",
    )
    nearest_draw_hours = serializers.FloatField(allow_null=True, help_text="Negative if it was earlier.")
    rules = serializers.IntegerField()


class SpanSerializer(serializers.Serializer):
    since = Moment()
    until = Moment()
    stage = serializers.ChoiceField(
        list(STAGES),
        allow_blank=True,
        default="",
        help_text="If left out, the hormones' stage at each frame.",
    )
    reason = serializers.CharField(max_length=500, allow_blank=True, default="")
    dry_run = serializers.BooleanField(default=False)


class SpanOutcomeSerializer(serializers.Serializer):
    changed = serializers.IntegerField()
    judged_by_eye = serializers.IntegerField(help_text="Of those changed.")
    already_so = serializers.IntegerField()
    prelabels = serializers.IntegerField(help_text="Given the stage; their frames still wait for approval.")
    against_hormones = serializers.IntegerField()
    without_a_stage = serializers.IntegerField()
    frames_left_out = serializers.IntegerField()


class CutOffsSerializer(serializers.Serializer):
    """E2 in pg/mL, P4 and LH in ng/mL. What is left out takes the literature's value."""

    def get_fields(self) -> dict[str, serializers.Field]:
        kinds = {bool: serializers.BooleanField, float: serializers.FloatField}
        return {line.name: kinds[line.type](default=line.default) for line in fields(CutOffs)}  # type: ignore[index]


class CutOffVersionSerializer(serializers.Serializer):
    assay = serializers.CharField(max_length=100, allow_blank=True)
    cut_offs = CutOffsSerializer()
    note = serializers.CharField(max_length=500, allow_blank=True, default="")
    number = serializers.IntegerField(read_only=True)
    author = serializers.CharField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class AssaySerializer(serializers.Serializer):
    name = serializers.CharField()
    results = serializers.IntegerField()
    cut_offs = CutOffsSerializer()
    versions = CutOffVersionSerializer(many=True, help_text="The latest first. None: not yet confirmed.")


class TallySerializer(serializers.Serializer):
    eyes = serializers.IntegerField()
    agreeing = serializers.IntegerField()


class AgreementSerializer(serializers.Serializer):
    hormones_hidden = TallySerializer()
    hormones_shown = TallySerializer()
    not_judged_here = TallySerializer(help_text="With a pre-label's class, or an imported one.")
    not_counted = serializers.IntegerField(help_text="Taken from the hormones, or set for a span of time.")
