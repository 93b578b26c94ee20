from django.core.paginator import Paginator
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.herd.events import standing_events
from labeling.herd.models import Pig
from labeling.herd.stays import in_order
from labeling.hormones.services import standing_results
from labeling.review.timeline import frames_of
from webapp.access import farm_page
from webapp.hormones.listing import draws_page
from webapp.review.charts import timeline_context

LATEST = 12


@farm_page(Action.VIEW)
def pig(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pig = get_object_or_404(Pig.with_merged, farm=member.farm, pk=pk)
    if pig.merged_into_id:
        return redirect("pig", member.farm_id, pig.merged_into_id)
    pig.farm = member.farm
    prefetch_related_objects([pig], "placements__pen")
    events = standing_events(member.farm).filter(pig=pig).order_by("-at", "-pk")
    merges = pig.merges.filter(undone_at=None).select_related("merged", "merged_by").defer("moved", "changes")
    context = {
        "pig": pig,
        "page": draws_page(request, member, standing_results(member.farm).filter(pig=pig), size=LATEST),
        "events": Paginator(events, LATEST).get_page(request.GET.get("events")),
        "tags": sorted(pig.identifiers.order_by("pk"), key=lambda tag: tag.span.end, reverse=True),
        "placements": in_order(pig.placements.all())[::-1],
        "merges": merges.order_by("-pk"),
        "frames": frames_of(pig).order_by("-pk")[:LATEST],
    }
    return render(request, "review/pig.html", context | timeline_context(pig))
