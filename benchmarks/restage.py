"""How long one new result takes to restage a sow: `python -m benchmarks.restage [FRAMES]`."""

import os
import sys
import tempfile
import time
import uuid
from datetime import UTC, datetime, timedelta

SURGE_AT = datetime(2026, 3, 10, 8, tzinfo=UTC)


def measure(count: int) -> None:
    """The worst case: every frame is in reach of the new result, and has an accepted label."""
    from django.db import transaction

    from labeling.accounts.models import Farm, Member, User
    from labeling.annotations.shapes import new_shape
    from labeling.footage.first_labels import add_first_labels
    from labeling.footage.models import Frame
    from labeling.herd.pigs import save_pig
    from labeling.hormones.services import Reading, record_draw
    from labeling.staging.models import FrameStage

    farm, user = Farm.objects.create(name="Simulated"), User.objects.create(username=uuid.uuid4().hex)
    vet = Member.objects.create(farm=farm, user=user, roles=["admin"])
    sow = save_pig(vet, name="1")
    for hours in range(-504 * 4, 0, 12):
        luteal_or_low = "0.4" if hours % 504 > 400 else "20"
        record_draw(
            vet,
            sow,
            drawn=SURGE_AT + timedelta(hours=hours),
            readings=[Reading("P4", luteal_or_low, "ng/mL")],
        )
    with transaction.atomic():
        frames = Frame.objects.bulk_create(
            Frame(
                farm=farm,
                task="eyes",
                sha256=str(number),
                width=64,
                height=48,
                pig=sow,
                taken_at=SURGE_AT + timedelta(hours=96 * number / count - 48),
                time_origin="simulated",
            )
            for number in range(count)
        )
        eyes = [
            (frame, [new_shape(frame, "not-estrus", (1, 1, 9, 9), None, source="simulated")])
            for frame in frames
        ]
        add_first_labels(eyes, source="simulated", author=None)
        Frame.objects.filter(farm=farm).update(state="accepted")

    began = time.perf_counter()
    record_draw(
        vet, sow, drawn=SURGE_AT, readings=[Reading("P4", "0.4", "ng/mL"), Reading("LH", "8", "ng/mL")]
    )
    seconds = time.perf_counter() - began
    staged = FrameStage.objects.filter(pig=sow).exclude(stage__in=["unknown", "conflict"]).count()
    reopened = Frame.objects.filter(farm=farm, state="labelled").count()
    print(f"{count} frames: {seconds:.2f} s; {staged} staged, {reopened} reopened")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SOWSIGHT_DATA"] = folder
        from django.core.management import call_command

        from webapp.cli.site import load_site

        load_site()
        call_command("migrate", verbosity=0)
        measure(int(sys.argv[1]) if sys.argv[1:] else 5000)
