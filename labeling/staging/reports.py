"""A verdict as the API and the command give it."""

from datetime import datetime
from typing import Any

from labeling.staging.cycle import Cycle
from labeling.staging.hours import RULES_VERSION
from labeling.staging.sentences import explain, headline


def report(cycle: Cycle, moment: datetime) -> dict[str, Any]:
    verdict, nearest = cycle.at(moment), cycle.hours_to_nearest_draw(moment)
    return {
        "stage": verdict.stage,
        "certainty": str(verdict.certainty),
        "headline": headline(verdict),
        "sentence": explain(verdict),
        "reason": str(verdict.reason),
        "basis": verdict.basis,
        "support": {stage: round(share, 4) for stage, share in verdict.support.items()},
        "nearest_draw_hours": nearest and round(nearest, 1),
        "rules": RULES_VERSION,
    }
