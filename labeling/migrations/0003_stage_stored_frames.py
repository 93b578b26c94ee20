from django.apps.registry import Apps
from django.db import migrations


def queue_restaging(apps: Apps, _editor: object) -> None:
    """A worker does it, with the code of its own release."""
    farms = apps.get_model("labeling", "Frame").objects.values_list("farm", flat=True).distinct()
    for farm in list(farms):
        apps.get_model("labeling", "Job").objects.create(
            farm_id=farm, kind="restage", params={"reindex": True}
        )


class Migration(migrations.Migration):
    dependencies = [("labeling", "0002_herd_lab_and_footage")]

    operations = [migrations.RunPython(queue_restaging, migrations.RunPython.noop)]
