from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.herd.comparing import doubts_about
from labeling.herd.events import standing_events
from labeling.herd.merging import merge_pigs, undo_merge
from labeling.herd.models import Pig, PigMerge
from labeling.herd.pigs import find_pigs
from labeling.hormones.services import standing_results
from labeling.review.timeline import frames_of
from webapp.access import farm_button, farm_page
from webapp.converters import MAX_ID
from webapp.forms import Form, posted, refusals_shown_on
from webapp.herd.pages import by_number

CANDIDATES = 12


class OtherForm(Form):
    other = forms.IntegerField(min_value=1, max_value=MAX_ID)


class MergeForm(Form):
    keep = forms.TypedChoiceField(coerce=int)


@farm_page(Action.EDIT_HERD)
def merge(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pig = get_object_or_404(find_pigs(member.farm), pk=pk)
    chosen = OtherForm(request.GET)
    if not chosen.is_valid():
        search = request.GET.get("search", "")
        others = by_number(find_pigs(member.farm, search).exclude(pk=pk))
        page = (others if search else others.filter(provisional=not pig.provisional, removed_at=None))[
            :CANDIDATES
        ]
        return render(request, "herd/merge_search.html", {"pig": pig, "search": search, "page": page})

    other = get_object_or_404(find_pigs(member.farm).exclude(pk=pk), pk=chosen.cleaned_data["other"])
    pair = sorted([pig, other], key=lambda one: (one.provisional, one.pk))
    form = MergeForm(posted(request), initial={"keep": pair[0].pk})
    form.fields["keep"].choices = [(one.pk, one.name) for one in pair]  # type: ignore[attr-defined]
    if form.is_valid():
        kept, merged = pair if form.cleaned_data["keep"] == pair[0].pk else pair[::-1]
        with refusals_shown_on(form):
            merge_pigs(member, merged, into=kept)
            messages.success(request, _("The two records are now one."))
            return redirect("pig", member.farm_id, kept.pk)
    context = {
        "pig": pig,
        "form": form,
        "pair": [_summary(one) for one in pair],
        "doubts": list(doubts_about(*pair)),
    }
    return render(request, "herd/merge.html", context)


@farm_button(Action.EDIT_HERD)
def undo(request: HttpRequest, member: Member, pk: int) -> None:
    merge = get_object_or_404(PigMerge, farm=member.farm, pk=pk)
    undo_merge(member, merge)
    messages.success(request, _("%s is a pig of her own again.") % merge.merged.name)


def _summary(pig: Pig) -> dict[str, Any]:
    return {
        "pig": pig,
        "results": standing_results(pig.farm).filter(pig=pig).count(),
        "events": standing_events(pig.farm).filter(pig=pig).count(),
        "frames": frames_of(pig).count(),
    }
