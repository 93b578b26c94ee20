from datetime import UTC, datetime

from labeling.herd.models import CameraView, HerdEvent, Pig, PigMerge

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


def add_rows(admin, rows, name):
    farm, pig = admin.farm, rows.pig
    merged = Pig.objects.create(farm=farm, name=name, merged_into=pig)
    regions = [{"stall": name, "box": [0, 0, 20, 20]}]
    drawn = {"regions": regions, "frame": rows.frame, "framing": [0, 0, rows.frame.width, rows.frame.height]}
    return {
        "identifier": pig.identifiers.first(),
        "placement": pig.placements.first(),
        "camera_view": CameraView.objects.create(
            farm=farm, camera=rows.camera, pen=rows.pen, until=LONG_AGO, **drawn
        ),
        "event": HerdEvent.objects.create(
            farm=farm, pig=pig, kind="boar-contact", at=LONG_AGO, time_known=True, note=name
        ),
        "merge": PigMerge.objects.create(farm=farm, merged=merged, kept=pig, merged_by=admin.user),
    }
