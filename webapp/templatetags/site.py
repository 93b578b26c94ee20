"""Tags and filters that every template has."""

from typing import Any

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from labeling.accounts.models import Farm, Member, User
from labeling.footage.counts import FrameCounts
from labeling.footage.models import Frame
from labeling.jobs.models import Job
from webapp.footage.links import picture_url, prelabel_crop_url

register = template.Library()
register.filter(prelabel_crop_url)


@register.simple_tag(takes_context=True)
def farm_url(context: RequestContext, name: str, *args: Any) -> str:
    return reverse(name, args=[context["farm"].pk, *args])


@register.simple_tag(takes_context=True)
def current(context: RequestContext, *names: str) -> str:
    """Marks a link in the menu when one of the named pages is open. "herd.*" names all of a topic's."""
    match = context.request.resolver_match
    is_open = match and {match.url_name, f"{match.func.__module__.split('.')[1]}.*"}.intersection(names)
    return format_html('aria-current="{}"', "page") if is_open else ""


@register.simple_tag(takes_context=True)
def live(context: RequestContext, element_id: str, *topics: str) -> str:
    """Attributes that fetch an element's content again whenever one of the topics has news."""
    return format_html(
        'id="{0}" hx-get="{1}" hx-select="#{0} > *" hx-trigger="{2}" hx-sync="this:queue last"',
        element_id,
        context.request.get_full_path(),
        ", ".join(f"sowsight:{topic} from:document" for topic in topics),
    )


@register.inclusion_tag("parts/button.html", takes_context=True)
def post_button(context: RequestContext, label: str, name: str, *args: Any, **options: str) -> dict[str, Any]:
    """Options: `style`, and a question to `confirm`."""
    return {"label": label, "url": farm_url(context, name, *args), **options}


@register.filter
def farms(user: User) -> list[Farm]:
    return list(Farm.objects.filter(member__user=user).order_by("simulated", "name"))


@register.filter
def image_url(frame: Frame) -> str:
    return picture_url(frame, "image")


@register.filter
def thumbnail_url(frame: Frame) -> str:
    return picture_url(frame, "thumbnail")


@register.filter
def percent(share: float | None) -> str:
    """Rounded down, so that only all of them is 100%."""
    return "\N{EN DASH}" if share is None else f"{int(share * 100 + 1e-9)}%"


@register.filter
def score(value: float | None) -> str:
    return "\N{EN DASH}" if value is None else f"{value:.2f}"


@register.filter
def time_left(seconds: float) -> str:
    if seconds < 90:
        return _("%d s left") % max(round(seconds), 1)
    minutes = round(seconds / 60)
    return ngettext("about %d minute left", "about %d minutes left", minutes) % minutes


@register.filter
def may_be_run_by(job: Job, member: Member) -> bool:
    return member.may[job.handling.needs]


@register.filter
def loss_curve(job: Job) -> str:
    """Points for a 100 by 30 drawing."""
    highest = max(loss for _progress, loss in job.losses) or 1
    start = job.losses[0][0]  # learning begins part-way through the run
    points = ((progress - start) / (1 - start or 1) for progress, _loss in job.losses)
    heights = (loss / highest for _progress, loss in job.losses)
    return " ".join(f"{x * 100:.2f},{29 - y * 28:.2f}" for x, y in zip(points, heights, strict=True))


@register.filter
def stacked(counts: FrameCounts) -> list[dict[str, Any]]:
    """The parts of a bar that is as wide as the number of frames."""
    parts = [
        ("accepted", _("Accepted"), counts.accepted),
        ("labelled", _("Labelled"), counts.labelled),
        ("returned", _("Sent back"), counts.returned),
        ("started", _("Started"), counts.started),
        ("waiting", _("Waiting"), counts.waiting),
    ]
    return [
        {"state": state, "name": name, "count": count, "start": sum(part[2] for part in parts[:index])}
        for index, (state, name, count) in enumerate(parts)
        if count
    ]
