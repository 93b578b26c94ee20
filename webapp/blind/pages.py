from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.blind.batches import (
    RUNS_BATCHES,
    batches_of,
    close_batch,
    delete_batch,
    make_batch,
    progress_of,
)
from labeling.blind.models import BlindBatch
from labeling.blind.reading import require_reader
from labeling.blind.report import Scores, report_of
from labeling.blind.statistics import FEWEST_SOWS, Score
from labeling.vocabulary import CLASSES, Task, classes_of
from webapp.access import farm_button, farm_page
from webapp.blind.forms import BatchForm, batch_arguments
from webapp.forms import posted, refusals_shown_on
from webapp.paging import page_of

EYE_CLASSES = list(classes_of(Task.EYES).values())


@farm_page(Action.VIEW)
def batches(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        member.require(RUNS_BATCHES)
    form = BatchForm(member.farm, posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            made = make_batch(member, **batch_arguments(form.cleaned_data))
            if made.size < form.cleaned_data["size"]:
                messages.warning(request, _("Only %d eyes fit, and the batch has them all.") % made.size)
            if at_the_edge := made.choice["at_the_edge"]:
                message = ngettext(
                    "%d eye was passed over: it lies at the top or bottom of a frame with no clock mask.",
                    "%d eyes were passed over: they lie at the top or bottom of frames with no clock mask.",
                    at_the_edge,
                )
                messages.info(request, message % at_the_edge)
            return redirect("blind-batch", member.farm_id, made.pk)
    page = page_of(request, batches_of(member.farm).order_by("-pk"))
    progress = progress_of(list(page))
    rows = [_standing(member, batch, progress[batch.pk]) for batch in page]
    return render(request, "blind/batches.html", {"form": form, "page": page, "rows": rows})


@farm_page(Action.VIEW, methods=("GET", "HEAD"))
def batch(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    batch = _batch(member, pk)
    context = _standing(member, batch, progress_of([batch])[pk])
    if not batch.closed_at:
        return render(request, "blind/open.html", context)
    report = report_of(member, batch)
    context |= {"report": report, "classes": EYE_CLASSES, "fewest_sows": FEWEST_SOWS}
    context |= {"blind": _parts(report.blind), "exposed": _parts(report.exposed)}
    return render(request, "blind/report.html", context)


@farm_page(Action.VIEW, methods=("GET", "HEAD"))
def read(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """Also once it has closed, so that answers still waiting in a browser are handed in."""
    batch = _batch(member, pk)
    require_reader(member, batch)
    return render(request, "blind/read.html", {"batch": batch, "classes": EYE_CLASSES})


@farm_button(RUNS_BATCHES)
def close(request: HttpRequest, member: Member, pk: int) -> None:
    close_batch(member, _batch(member, pk))


@farm_button(RUNS_BATCHES)
def delete(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    delete_batch(member, _batch(member, pk))
    messages.success(request, _("The batch has been deleted."))
    return redirect("blind-batches", member.farm_id)


def _batch(member: Member, pk: int) -> BlindBatch:
    return get_object_or_404(batches_of(member.farm), pk=pk)


def _standing(member: Member, batch: BlindBatch, progress: list[dict[str, Any]]) -> dict[str, Any]:
    own = next((reader for reader in progress if reader["user"] == member.user_id), None)
    return {"batch": batch, "progress": progress, "own": own, "read": sum(one["read"] for one in progress)}


def _parts(scores: Scores) -> list[dict[str, Any]]:
    parts = [(_("Hormones firm"), scores.firm), (_("Hormones probable"), scores.probable)]
    return [
        {"title": title, "score": score, "table": _table(score)} for title, score in parts if score.readings
    ]


def _table(score: Score) -> list[tuple[Any, list[tuple[int, str]]]]:
    def look(stage: str, answer: str) -> str:
        return "right" if answer == stage else "wrong" if answer in score.confusion else ""

    return [
        (
            CLASSES[stage],
            [(count, look(stage, answer) if count else "muted") for answer, count in row.items()],
        )
        for stage, row in score.confusion.items()
    ]
