from labeling.herd.importers.events import EventImporter
from labeling.herd.importers.pigs import PigImporter

__all__ = ["EventImporter", "PigImporter"]
