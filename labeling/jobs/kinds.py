from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _

from labeling.accounts.roles import Action

QUEUES = ("default", "embed", "predict", "train", "video")


class Kind(models.TextChoices):
    INSPECT = "inspect", _("Checking the upload")
    INGEST = "ingest", _("Adding frames")
    TRAIN = "train", _("Retraining")
    PRELABEL = "prelabel", _("Pre-labelling")
    EXPORT = "export", _("Exporting")
    SAMPLE = "sample", _("Drawing the sample herd")
    EMBED = "embed", _("Preparing click-to-mask")
    READ_TABLE = "read-table", _("Reading the file")
    IMPORT_TABLE = "import-table", _("Importing the file")
    UNDO_TABLE = "undo-table", _("Undoing the import")
    NAME_SOWS = "name-sows", _("Naming sows from their stalls")
    RESTAGE = "restage", _("Working out stages")
    PREVIEW_CLIP = "preview-clip", _("Previewing the video")
    SAMPLE_CLIP = "sample-clip", _("Taking frames from the video")
    ALIGN_FRAMES = "align-frames", _("Correcting frames")


@dataclass(frozen=True)
class Handling:
    queue: str
    handler: str  # imported by the worker alone, which keeps torch out of the web process
    needs: Action  # to cancel it or try it again


HANDLING: dict[str, Handling] = {
    Kind.INSPECT: Handling("default", "labeling.footage.inspection.inspect_upload", Action.UPLOAD),
    Kind.INGEST: Handling("default", "labeling.footage.ingest.ingest_upload", Action.UPLOAD),
    Kind.TRAIN: Handling("train", "labeling.training.run.train_model", Action.TRAIN),
    Kind.PRELABEL: Handling("predict", "labeling.training.prelabel.prelabel_frames", Action.TRAIN),
    Kind.EXPORT: Handling("default", "labeling.exchange.run.write_export", Action.EXPORT),
    Kind.SAMPLE: Handling("default", "labeling.sample.run.fill_sample_farm", Action.MANAGE_FARM),
    Kind.EMBED: Handling("embed", "labeling.segmentation.run.embed_frames", Action.LABEL),
    Kind.READ_TABLE: Handling("default", "labeling.tables.run.read_table", Action.ENTER_RESULTS),
    Kind.IMPORT_TABLE: Handling("default", "labeling.tables.run.import_table", Action.ENTER_RESULTS),
    Kind.UNDO_TABLE: Handling("default", "labeling.tables.run.undo_table", Action.ENTER_RESULTS),
    Kind.NAME_SOWS: Handling("default", "labeling.herd.run.name_sows", Action.EDIT_HERD),
    Kind.RESTAGE: Handling("default", "labeling.staging.run.restage_farm", Action.ENTER_RESULTS),
    Kind.PREVIEW_CLIP: Handling("default", "labeling.video.run.preview_clip", Action.UPLOAD),
    Kind.SAMPLE_CLIP: Handling("video", "labeling.video.run.sample_clip", Action.UPLOAD),
    Kind.ALIGN_FRAMES: Handling("default", "labeling.video.alignment.align_frames", Action.LABEL),
}
