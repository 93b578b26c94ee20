from labeling import events
from labeling.staging.restage import restage_pigs


def results_changed(farm_id: int, pig_ids: set[int]) -> None:
    """What follows every change to results, in the same transaction."""
    restage_pigs(pig_ids)
    events.publish(farm_id, "results", pig=next(iter(pig_ids)) if len(pig_ids) == 1 else None)
