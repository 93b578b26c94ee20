"""Entering and correcting a pig's tags and places."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.herd import identifiers, moves
from labeling.herd.models import Identifier, Pen, Pig, Placement
from labeling.herd.periods import When, this_minute
from webapp.access import farm_button, farm_page
from webapp.forms import posted
from webapp.herd.editing import address, form_page
from webapp.herd.forms import MoveForm, NewTagForm, PlacementForm, TagForm, TagOffForm


@farm_page(Action.EDIT_HERD)
def add_tag(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pig = get_object_or_404(Pig, farm=member.farm, pk=pk)
    form = NewTagForm(pig, posted(request), initial={"since": this_minute()})
    save = partial(identifiers.add_identifier, member, pig)
    return form_page(request, form, save, title=_("A tag for %s") % pig.name, back=address("pig", pig))


@farm_page(Action.EDIT_HERD)
def end_tag(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    tag = get_object_or_404(Identifier, farm=member.farm, pk=pk)
    form = TagOffForm(posted(request), initial={"until": timezone.localdate()})
    save = partial(identifiers.end_identifier, member, tag)
    return form_page(request, form, save, title=_("%s came off") % tag.value, back=address("pig", tag.pig))


@farm_page(Action.EDIT_HERD)
def edit_tag(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    tag, zone = get_object_or_404(Identifier, farm=member.farm, pk=pk), member.farm.zone
    dates = {"since": tag.start.when(zone), "until": tag.end.when(zone)}
    return form_page(
        request,
        TagForm(posted(request), initial=vars(tag) | dates),
        partial(identifiers.correct_identifier, member, tag),
        title=_("Correct %s") % tag.value,
        back=address("pig", tag.pig),
        note=_("For a mistake in the record. Results and events already entered stay with their pig."),
        delete_url=address("delete-identifier", tag),
        delete_question=_("Delete this tag, as one that she never wore?"),
    )


@farm_button(Action.EDIT_HERD)
def delete_tag(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    tag = get_object_or_404(Identifier, farm=member.farm, pk=pk)
    identifiers.delete_identifier(member, tag)
    return redirect("pig", member.farm_id, tag.pig_id)


@farm_page(Action.EDIT_HERD)
def move_pig(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    pig = get_object_or_404(Pig, farm=member.farm, pk=pk)

    def save(pen: Pen | None, stall: str, at: When) -> None:
        moves.move_pigs(member, [moves.Move(pig, pen, stall)], at=at)

    form = MoveForm(member.farm, posted(request), initial={"pen": pig.pen, "at": this_minute()})
    note = _("A move on a past date holds until her next move on record.")
    return form_page(request, form, save, title=_("Move %s") % pig.name, back=address("pig", pig), note=note)


@farm_page(Action.EDIT_HERD)
def edit_placement(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    placement = get_object_or_404(Placement, farm=member.farm, pk=pk)
    initial = {
        "pen": placement.pen_id,
        "stall": placement.stall,
        "since": placement.start.when(member.farm.zone),
    }
    return form_page(
        request,
        PlacementForm(member.farm, posted(request), initial=initial),
        partial(moves.correct_placement, member, placement),
        title=_("Correct where %s was") % placement.pig.name,
        back=address("pig", placement.pig),
        delete_url=address("delete-placement", placement),
        delete_question=_("Delete this move? She will have stayed where she was before it."),
    )


@farm_button(Action.EDIT_HERD)
def delete_placement(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    placement = get_object_or_404(Placement, farm=member.farm, pk=pk)
    moves.delete_placement(member, placement)
    return redirect("pig", member.farm_id, placement.pig_id)
