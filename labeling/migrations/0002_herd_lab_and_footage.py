import uuid

import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labeling", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Addition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision_id", models.BigIntegerField(null=True)),
                ("prediction_id", models.BigIntegerField(null=True)),
                ("details", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="BlindBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(max_length=100)),
                ("size", models.PositiveIntegerField()),
                ("choice", models.JSONField()),
                ("closed_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BlindItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("shape_id", models.UUIDField()),
                ("box", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="BlindReading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("uuid", models.UUIDField(unique=True)),
                ("stage", models.CharField(max_length=20)),
                ("seconds", models.FloatField(default=0)),
                ("late", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="CameraSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("region", models.JSONField(blank=True, null=True)),
                ("clock_mask", models.JSONField(blank=True, null=True)),
                ("masked_shape", models.FloatField(null=True)),
                ("threshold", models.FloatField(default=0.78, verbose_name="likeness threshold (SSIM)")),
                ("step", models.FloatField(default=1.0, verbose_name="seconds between frames")),
                (
                    "keep_every",
                    models.PositiveIntegerField(default=300, verbose_name="keep one anyway after (seconds)"),
                ),
                (
                    "automatic",
                    models.BooleanField(
                        default=True, verbose_name="take frames from new videos without asking"
                    ),
                ),
                (
                    "channel",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, verbose_name="channel on the recorder"
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(blank=True, max_length=64, verbose_name="time zone of its clock"),
                ),
                (
                    "clock_ahead",
                    models.IntegerField(default=0, verbose_name="its clock is ahead by (seconds)"),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="CameraView",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("since", models.DateTimeField(null=True)),
                ("until", models.DateTimeField(null=True)),
                ("since_is_day", models.BooleanField(default=False)),
                ("until_is_day", models.BooleanField(default=False)),
                ("stall", models.CharField(blank=True, max_length=20, verbose_name="stall")),
                ("regions", models.JSONField(default=list)),
                ("framing", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Clip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("task", models.CharField(choices=[("eyes", "Eyes"), ("tags", "Ear tags")], max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("receiving", "Partly uploaded"),
                            ("checking", "Checking"),
                            ("ready", "Waiting for you"),
                            ("sampling", "Taking frames"),
                            ("done", "Done"),
                            ("duplicate", "Already here"),
                            ("unreadable", "Cannot be read"),
                            ("discarded", "Discarded"),
                        ],
                        default="receiving",
                        max_length=12,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                ("path", models.CharField(max_length=500)),
                ("size", models.PositiveBigIntegerField()),
                ("received", models.PositiveBigIntegerField(default=0)),
                ("fingerprint", models.CharField(blank=True, max_length=100)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("has_file", models.BooleanField(default=True)),
                ("file_expires_at", models.DateTimeField(db_index=True, null=True)),
                ("format", models.CharField(blank=True, max_length=60)),
                ("width", models.PositiveIntegerField(default=0)),
                ("height", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(null=True)),
                ("clock_reading", models.CharField(blank=True, max_length=32)),
                (
                    "time_origin",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("exif", "From the photo"),
                            ("file-name", "From the file's name"),
                            ("container", "From the video file"),
                            ("clip", "Entered for its video"),
                            ("table", "From an imported table"),
                            ("user", "Entered by a person"),
                            ("simulated", "Simulated"),
                        ],
                        max_length=10,
                    ),
                ),
                ("started_at", models.DateTimeField(null=True)),
                ("preview", models.JSONField(null=True)),
                ("sampling", models.JSONField(null=True)),
                ("reached", models.FloatField(null=True)),
                ("looked_at", models.PositiveIntegerField(default=0)),
                ("alike", models.PositiveIntegerField(default=0)),
                ("flawed", models.PositiveIntegerField(default=0)),
                ("duplicates", models.PositiveIntegerField(default=0)),
                ("broke_at", models.FloatField(null=True)),
                ("sampled_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ClipRetention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("days", models.PositiveSmallIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="CutOffVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("assay", models.CharField(blank=True, max_length=300)),
                ("number", models.PositiveIntegerField()),
                ("values", models.JSONField()),
                ("note", models.CharField(blank=True, max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name="FrameStage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("stage", models.CharField(max_length=20)),
                (
                    "certainty",
                    models.CharField(
                        choices=[
                            ("firm", "Firm"),
                            ("probable", "Probable"),
                            ("unknown", "Unknown"),
                            ("conflict", "Conflict"),
                        ],
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HerdEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("weaning", "Weaning"),
                            ("boar-contact", "Boar contact"),
                            ("back-pressure", "Back-pressure test"),
                            ("insemination", "Insemination"),
                            ("pregnancy-check", "Pregnancy check"),
                            ("farrowing", "Farrowing"),
                            ("treatment", "Treatment"),
                            ("removal", "Removal"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "finding",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("standing", "Stood"),
                            ("not-standing", "Did not stand"),
                            ("pregnant", "Pregnant"),
                            ("not-pregnant", "Not pregnant"),
                            ("cysts", "Cysts suspected"),
                            ("altrenogest", "Altrenogest"),
                            ("induction", "eCG, hCG or GnRH"),
                            ("other", "Other"),
                            ("culled", "Culled"),
                            ("died", "Died"),
                            ("sold", "Sold or transferred"),
                        ],
                        max_length=20,
                    ),
                ),
                ("at", models.DateTimeField()),
                ("time_known", models.BooleanField()),
                ("until", models.DateTimeField(null=True)),
                ("boar_present", models.BooleanField(default=False)),
                ("note", models.CharField(blank=True, max_length=500)),
                ("withdrawn_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ImportedBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("lines", models.JSONField(default=list)),
                ("receipt", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="PigMerge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("moved", models.JSONField(default=dict)),
                ("changes", models.JSONField(default=dict)),
                ("undone_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ResultsSeen",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="SetAsideFrame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("seconds", models.FloatField()),
                (
                    "reason",
                    models.CharField(
                        choices=[("damaged", "Damaged"), ("black", "Black"), ("blurred", "Blurred")],
                        max_length=10,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TableImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "content",
                    models.CharField(
                        choices=[("results", "Lab results"), ("pigs", "Pigs"), ("events", "Herd events")],
                        default="results",
                        max_length=10,
                    ),
                ),
                ("file_name", models.CharField(default="", max_length=200)),
                ("source", models.CharField(blank=True, default="", max_length=100)),
                ("sha256", models.CharField(blank=True, default="", max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("reading", "Being read"),
                            ("mapping", "Waiting for you"),
                            ("importing", "Being imported"),
                            ("imported", "Imported"),
                            ("undoing", "Being undone"),
                            ("undone", "Undone"),
                        ],
                        default="reading",
                        max_length=10,
                    ),
                ),
                ("mapping", models.JSONField(default=dict)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("remembered_from", models.CharField(blank=True, default="", max_length=200)),
                ("to_remember", models.JSONField(default=dict)),
                ("fault", models.TextField(blank=True, default="")),
                ("layout", models.JSONField(default=dict)),
                ("questions", models.JSONField(default=list)),
                ("counts", models.JSONField(default=dict)),
                ("causes", models.JSONField(default=list)),
                ("lines", models.JSONField(default=dict)),
                ("report", models.CharField(blank=True, default="", max_length=200)),
                ("exposes", models.JSONField(default=list)),
                ("kept", models.JSONField(default=list)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RemoveConstraint(
            model_name="identifier",
            name="one_wearer_at_a_time",
        ),
        migrations.AddField(
            model_name="cropverdict",
            name="origin",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="export",
            name="dataset",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="labeling.datasetversion",
            ),
        ),
        migrations.AddField(
            model_name="export",
            name="format",
            field=models.CharField(
                choices=[
                    ("coco", "COCO"),
                    ("yolo", "YOLO boxes"),
                    ("yolo-seg", "YOLO segments"),
                    ("voc", "Pascal VOC"),
                    ("csv", "CSV"),
                ],
                default="coco",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="export",
            name="frame_ids",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="export",
            name="notices",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="export",
            name="selection",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="export",
            name="shapes",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="export",
            name="staged_pig_ids",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="export",
            name="with_hormones",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="frame",
            name="clip_seconds",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="frame",
            name="clock_mask",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="frame",
            name="clock_reading",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="frame",
            name="pig_from_stall",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="frame",
            name="pig_ruled_out",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="frame",
            name="region",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="identifier",
            name="ear",
            field=models.CharField(
                blank=True, choices=[("left", "Left"), ("right", "Right")], max_length=10, verbose_name="ear"
            ),
        ),
        migrations.AddField(
            model_name="identifier",
            name="reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("replaced", "Replaced"),
                    ("lost", "Lost"),
                    ("unreadable", "Unreadable"),
                    ("removal", "She left the herd"),
                    ("reused", "Given to another pig"),
                ],
                max_length=10,
                verbose_name="why it ended",
            ),
        ),
        migrations.AddField(
            model_name="identifier",
            name="since_is_day",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="identifier",
            name="until_is_day",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="labelledobject",
            name="disputed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="labelledobject",
            name="origin",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="labresult",
            name="lab",
            field=models.CharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="labresult",
            name="method",
            field=models.CharField(blank=True, default="", max_length=60),
        ),
        migrations.AddField(
            model_name="labresult",
            name="qualitative",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="labresult",
            name="reason",
            field=models.CharField(blank=True, default="", max_length=200),
        ),
        migrations.AddField(
            model_name="labresult",
            name="replaces",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="replacements",
                to="labeling.labresult",
            ),
        ),
        migrations.AddField(
            model_name="labresult",
            name="specimen",
            field=models.CharField(
                blank=True, choices=[("serum", "Serum"), ("plasma", "Plasma")], default="", max_length=10
            ),
        ),
        migrations.AddField(
            model_name="labresult",
            name="well",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="labresult",
            name="withdrawal",
            field=models.CharField(
                blank=True,
                choices=[("wrong", "Withdrawn"), ("corrected", "Corrected"), ("undone", "Import undone")],
                default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="labresult",
            name="withdrawn_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="pig",
            name="merged_into",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="labeling.pig"
            ),
        ),
        migrations.AddField(
            model_name="pig",
            name="provisional",
            field=models.BooleanField(default=False, verbose_name="provisional"),
        ),
        migrations.AddField(
            model_name="pig",
            name="removed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="placement",
            name="since_is_day",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="placement",
            name="until_is_day",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="predictedobject",
            name="origin",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="upload",
            name="add_pigs",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="added_pigs",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="upload",
            name="as_prelabels",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="dry_run",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="entries_done",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="upload",
            name="filled",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="upload",
            name="labels_alone",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="upload",
            name="mapped_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="pig_from",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="upload",
            name="prelabelled",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="upload",
            name="taken_back",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="time_from_names",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="frame",
            name="camera",
            field=models.ForeignKey(
                db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, to="labeling.camera"
            ),
        ),
        migrations.AlterField(
            model_name="frame",
            name="flagged_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="frame",
            name="head",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="labeling.revision",
            ),
        ),
        migrations.AlterField(
            model_name="frame",
            name="held_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="frame",
            name="label",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="labeling.revision",
            ),
        ),
        migrations.AlterField(
            model_name="frame",
            name="pen",
            field=models.ForeignKey(
                db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, to="labeling.pen"
            ),
        ),
        migrations.AlterField(
            model_name="frame",
            name="review",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="labeling.review",
            ),
        ),
        migrations.AlterField(
            model_name="frame",
            name="time_origin",
            field=models.CharField(
                blank=True,
                choices=[
                    ("exif", "From the photo"),
                    ("file-name", "From the file's name"),
                    ("container", "From the video file"),
                    ("clip", "Entered for its video"),
                    ("table", "From an imported table"),
                    ("user", "Entered by a person"),
                    ("simulated", "Simulated"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="identifier",
            name="kind",
            field=models.CharField(
                choices=[("visual", "Ear tag"), ("rfid", "Electronic tag"), ("notch", "Ear notch")],
                max_length=10,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="identifier",
            name="value",
            field=models.CharField(max_length=40, verbose_name="number"),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("inspect", "Checking the upload"),
                    ("ingest", "Adding frames"),
                    ("train", "Retraining"),
                    ("prelabel", "Pre-labelling"),
                    ("export", "Exporting"),
                    ("sample", "Drawing the sample herd"),
                    ("embed", "Preparing click-to-mask"),
                    ("read-table", "Reading the file"),
                    ("import-table", "Importing the file"),
                    ("undo-table", "Undoing the import"),
                    ("name-sows", "Naming sows from their stalls"),
                    ("restage", "Working out stages"),
                    ("preview-clip", "Previewing the video"),
                    ("sample-clip", "Taking frames from the video"),
                    ("align-frames", "Correcting frames"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="labresult",
            name="reported_text",
            field=models.CharField(max_length=40),
        ),
        migrations.AlterField(
            model_name="labresult",
            name="reported_unit",
            field=models.CharField(max_length=40),
        ),
        migrations.AlterField(
            model_name="labresult",
            name="value",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="placement",
            name="stall",
            field=models.CharField(blank=True, max_length=20, verbose_name="stall"),
        ),
        migrations.AlterField(
            model_name="predictedobject",
            name="score",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="prediction",
            name="model",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="predictions",
                to="labeling.modelversion",
            ),
        ),
        migrations.AlterField(
            model_name="upload",
            name="state",
            field=models.CharField(
                choices=[
                    ("receiving", "Receiving files"),
                    ("inspecting", "Checking"),
                    ("mapping", "Waiting for your go-ahead"),
                    ("ingesting", "Adding frames"),
                    ("done", "Done"),
                    ("discarded", "Discarded"),
                ],
                default="receiving",
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="uploadfile",
            name="kind",
            field=models.CharField(
                choices=[
                    ("image", "Image"),
                    ("labels", "Labels"),
                    ("table", "Table"),
                    ("zip", "Zip"),
                    ("other", "Other"),
                    ("note", "Note"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="uploadfile",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("pending", "Waiting"),
                    ("added", "Added"),
                    ("duplicate", "Already here"),
                    ("read", "Read"),
                    ("failed", "Left out"),
                    ("skipped", "Skipped"),
                ],
                default="pending",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="labelledobject",
            index=models.Index(
                condition=models.Q(("disputed", True)), fields=["frame"], name="disputed_eyes"
            ),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=models.UniqueConstraint(
                models.F("farm"),
                models.F("kind"),
                django.db.models.functions.text.Lower("value"),
                condition=models.Q(("until", None), models.Q(("kind", "notch"), _negated=True)),
                name="one_wearer_at_a_time",
            ),
        ),
        migrations.AddField(
            model_name="addition",
            name="frame",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="labeling.frame",
            ),
        ),
        migrations.AddField(
            model_name="addition",
            name="upload",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="additions",
                to="labeling.upload",
            ),
        ),
        migrations.AddField(
            model_name="blindbatch",
            name="closed_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="blindbatch",
            name="created_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="blindbatch",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="blindbatch",
            name="readers",
            field=models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="blinditem",
            name="batch",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="items", to="labeling.blindbatch"
            ),
        ),
        migrations.AddField(
            model_name="blinditem",
            name="frame",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="labeling.frame"
            ),
        ),
        migrations.AddField(
            model_name="blinditem",
            name="pig",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="labeling.pig"
            ),
        ),
        migrations.AddField(
            model_name="blindreading",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="blindreading",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="readings", to="labeling.blinditem"
            ),
        ),
        migrations.AddField(
            model_name="blindreading",
            name="reader",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="camerasettings",
            name="camera",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="labeling.camera"
            ),
        ),
        migrations.AddField(
            model_name="camerasettings",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="cameraview",
            name="camera",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="views", to="labeling.camera"
            ),
        ),
        migrations.AddField(
            model_name="cameraview",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="cameraview",
            name="frame",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.frame"
            ),
        ),
        migrations.AddField(
            model_name="cameraview",
            name="pen",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="views", to="labeling.pen"
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="camera",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, to="labeling.camera"
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="created_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.job"
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="pig",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="labeling.pig",
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="preview_job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.job"
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="same_as",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.clip"
            ),
        ),
        migrations.AddField(
            model_name="frame",
            name="clip",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="frames",
                to="labeling.clip",
            ),
        ),
        migrations.AddIndex(
            model_name="frame",
            index=models.Index(
                condition=models.Q(("clip__isnull", False)), fields=["clip"], name="frame_with_clip"
            ),
        ),
        migrations.AddIndex(
            model_name="frame",
            index=models.Index(
                condition=models.Q(("camera__isnull", False)), fields=["camera"], name="frame_with_camera"
            ),
        ),
        migrations.AddIndex(
            model_name="frame",
            index=models.Index(
                condition=models.Q(("pen__isnull", False)), fields=["pen"], name="frame_with_pen"
            ),
        ),
        migrations.AddIndex(
            model_name="frame",
            index=models.Index(
                condition=models.Q(("head__isnull", False)), fields=["head"], name="frame_with_head"
            ),
        ),
        migrations.AddIndex(
            model_name="frame",
            index=models.Index(
                condition=models.Q(("label__isnull", False)), fields=["label"], name="frame_with_label"
            ),
        ),
        migrations.AddIndex(
            model_name="frame",
            index=models.Index(
                condition=models.Q(("review__isnull", False)), fields=["review"], name="frame_with_review"
            ),
        ),
        migrations.AddIndex(
            model_name="frame",
            index=models.Index(
                condition=models.Q(("held_by__isnull", False)), fields=["held_by"], name="frame_with_held_by"
            ),
        ),
        migrations.AddIndex(
            model_name="frame",
            index=models.Index(
                condition=models.Q(("flagged_by__isnull", False)),
                fields=["flagged_by"],
                name="frame_with_flagged_by",
            ),
        ),
        migrations.AddField(
            model_name="clipretention",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="cutoffversion",
            name="author",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="cutoffversion",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="framestage",
            name="frame",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="stages",
                to="labeling.frame",
            ),
        ),
        migrations.AddField(
            model_name="framestage",
            name="pig",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="labeling.pig"
            ),
        ),
        migrations.AddField(
            model_name="herdevent",
            name="entered_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="herdevent",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="herdevent",
            name="pig",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="events", to="labeling.pig"
            ),
        ),
        migrations.AddField(
            model_name="pigmerge",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="pigmerge",
            name="kept",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="merges", to="labeling.pig"
            ),
        ),
        migrations.AddField(
            model_name="pigmerge",
            name="merged",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="labeling.pig"
            ),
        ),
        migrations.AddField(
            model_name="pigmerge",
            name="merged_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="resultsseen",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="resultsseen",
            name="pig",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="labeling.pig"
            ),
        ),
        migrations.AddField(
            model_name="resultsseen",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="setasideframe",
            name="clip",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="set_aside", to="labeling.clip"
            ),
        ),
        migrations.AddField(
            model_name="setasideframe",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="setasideframe",
            name="frame",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="labeling.frame"
            ),
        ),
        migrations.AddField(
            model_name="tableimport",
            name="created_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="tableimport",
            name="farm",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, to="labeling.farm"
            ),
        ),
        migrations.AddField(
            model_name="tableimport",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="table_import",
                to="labeling.job",
            ),
        ),
        migrations.AddField(
            model_name="importedbatch",
            name="table_import",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="labeling.tableimport"
            ),
        ),
        migrations.AddField(
            model_name="herdevent",
            name="table_import",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="events",
                to="labeling.tableimport",
            ),
        ),
        migrations.AddField(
            model_name="labresult",
            name="table_import",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="results",
                to="labeling.tableimport",
            ),
        ),
        migrations.AddField(
            model_name="pig",
            name="table_import",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="pigs",
                to="labeling.tableimport",
            ),
        ),
        migrations.AddConstraint(
            model_name="cameraview",
            constraint=models.UniqueConstraint(
                condition=models.Q(("until", None)), fields=("camera",), name="one_view_at_a_time"
            ),
        ),
        migrations.AddIndex(
            model_name="clip",
            index=models.Index(fields=["farm", "size"], name="clip_by_size"),
        ),
        migrations.AddIndex(
            model_name="clip",
            index=models.Index(fields=["farm", "state"], name="clip_by_state"),
        ),
        migrations.AddConstraint(
            model_name="clipretention",
            constraint=models.UniqueConstraint(fields=("farm",), name="one_retention_per_farm"),
        ),
        migrations.AddConstraint(
            model_name="cutoffversion",
            constraint=models.UniqueConstraint(
                fields=("farm", "assay", "number"), name="one_cut_off_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="framestage",
            constraint=models.UniqueConstraint(fields=("frame", "pig"), name="one_stage_per_frame_and_pig"),
        ),
        migrations.AddConstraint(
            model_name="resultsseen",
            constraint=models.UniqueConstraint(fields=("user", "pig"), name="one_first_sight"),
        ),
        migrations.AddConstraint(
            model_name="importedbatch",
            constraint=models.UniqueConstraint(
                fields=("table_import", "number"), name="one_batch_per_number"
            ),
        ),
        migrations.AddIndex(
            model_name="herdevent",
            index=models.Index(fields=["pig", "at"], name="event_by_pig"),
        ),
    ]
