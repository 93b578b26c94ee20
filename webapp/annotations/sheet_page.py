from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.sheet import open_prelabels, unchecked_crops
from labeling.vocabulary import Task, classes_of
from webapp.access import farm_page

SHEET_SIZE = 60


@farm_page(Action.LABEL)
def sheet(request: HttpRequest, member: Member, task: str) -> HttpResponse:
    prelabels = open_prelabels(member).filter(frame__task=task)
    counts = dict(prelabels.filter(verdict=None).values_list("label").annotate(Count("pk")).order_by())
    classes = classes_of(task)
    # When one class is done, the next that has any follows.
    key = next((key for key in [request.GET.get("class"), *classes] if key in counts), None)
    context = {
        "task": Task(task),
        "classes": [(label, counts.get(label.key, 0)) for label in classes.values()],
        "shown": classes[key] if key else None,
        "crops": unchecked_crops(member, key).order_by("pk")[:SHEET_SIZE] if key else [],
        "has_prelabels": bool(counts) or prelabels.exists(),
    }
    return render(request, "sheet/sheet.html", context)
