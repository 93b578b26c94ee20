from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling.tables.kinds import Content
from labeling.tables.models import TableImport
from labeling.tables.sheets import MAX_ROWS


class TableUploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    content = serializers.ChoiceField(Content.choices, default=Content.RESULTS)
    lab = serializers.CharField(
        source="source",
        max_length=100,
        allow_blank=True,
        default="",
        help_text="The lab or program that made it. Its last mapping is taken up.",
    )


class TableMappingSerializer(serializers.Serializer):
    sheet = serializers.CharField(
        required=False, allow_blank=True, max_length=200, help_text="Empty for all that hold such a table."
    )
    header_row = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MAX_ROWS)
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text='A column\'s name to one of `meanings`, or to "" to leave it out.',
    )
    answers = serializers.DictField(
        child=serializers.CharField(allow_blank=True), required=False, help_text="By each question's `key`."
    )


class TableConfirmationSerializer(serializers.Serializer):
    revision = serializers.IntegerField(
        required=False, help_text="Refuse unless the preview is still this one."
    )


class TableColumnSerializer(serializers.Serializer):
    name = serializers.CharField()
    letter = serializers.CharField()
    samples = serializers.ListField(child=serializers.CharField())
    field = serializers.CharField(help_text="What it is read as; empty if it is not.")


class TableLayoutSerializer(serializers.Serializer):
    sheets = serializers.ListField(child=serializers.CharField(), required=False)
    sheets_read = serializers.ListField(child=serializers.CharField(), required=False)
    header_row = serializers.IntegerField(required=False)
    rows = serializers.IntegerField(required=False)
    columns = TableColumnSerializer(many=True, required=False)


class TableQuestionSerializer(serializers.Serializer):
    key = serializers.CharField()
    text = serializers.CharField()
    options = serializers.DictField(child=serializers.CharField(), help_text="Empty if the answer is typed.")
    answer = serializers.CharField(allow_null=True, help_text="While it is null, the import waits for it.")


class TableLineSerializer(serializers.Serializer):
    sheet = serializers.CharField()
    row = serializers.IntegerField()
    column = serializers.CharField(help_text="Its letter; empty for the whole row.")
    text = serializers.CharField()


class TableImportSummarySerializer(serializers.ModelSerializer):
    lab = serializers.CharField(source="source")
    state = serializers.CharField(help_text=f"One of: {', '.join(TableImport.State.values)}.")
    ready = serializers.BooleanField(source="is_ready", help_text="It can be confirmed.")
    stalled = serializers.BooleanField(source="is_stalled", help_text="Its job failed or was cancelled.")
    counts = serializers.DictField(
        child=serializers.IntegerField(), help_text="By add, change, same and left_out."
    )

    class Meta:
        model = TableImport
        fields = [
            "id",
            "content",
            "file_name",
            "lab",
            "state",
            "ready",
            "stalled",
            "job",
            "counts",
            "created_at",
        ]


class TableImportSerializer(TableImportSummarySerializer):
    layout = TableLayoutSerializer()
    meanings = serializers.SerializerMethodField(help_text="What a column can be read as.")
    questions = TableQuestionSerializer(many=True)
    lines = serializers.DictField(
        child=TableLineSerializer(many=True), help_text="The first 100 of each count. The report has all."
    )
    kept = serializers.ListField(child=serializers.CharField(), help_text="What an undo had to leave.")

    class Meta(TableImportSummarySerializer.Meta):
        fields = [
            *TableImportSummarySerializer.Meta.fields,
            *("revision", "fault", "remembered_from", "layout", "meanings", "questions", "lines", "kept"),
        ]

    @extend_schema_field(serializers.DictField(child=serializers.CharField()))
    def get_meanings(self, table_import: TableImport) -> dict[str, str]:
        return {field.key: str(field.label) for field in table_import.importer.fields}
