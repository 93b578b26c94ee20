"""A dataset version as the COCO folders that training reads."""

from pathlib import Path

from inference.formats.writing.coco import CocoWriter
from inference.formats.writing.targets import Folder
from labeling.exchange.records import Records
from labeling.exchange.selection import frozen_picks
from labeling.footage.pixels import shown_key
from labeling.storage import local_path
from labeling.training.models import DatasetVersion


def lay_out_dataset(dataset: DatasetVersion, folder: Path) -> None:
    """A folder for each side, as in its export."""
    records = Records(dataset.farm, dataset.task)
    with CocoWriter(Folder(folder), records.header()) as writer:
        for frame, image in records.of(frozen_picks(dataset)):
            (folder / writer.add(image, frame.extension)).symlink_to(local_path(shown_key(frame)))
