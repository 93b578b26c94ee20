"""Addresses of a frame's pictures. They name the content, so browsers may keep them for good."""

from django.urls import reverse

from inference.masks import Box
from labeling.annotations.models import PredictedObject
from labeling.footage.models import Frame
from labeling.footage.pixels import version_of

KEEP_FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}


def picture_url(frame: Frame, kind: str) -> str:
    return f"{reverse(f'api:frame-{kind}', args=[frame.farm_id, frame.pk])}?v={version_of(frame)[:12]}"


def crop_url(frame: Frame, box: Box) -> str:
    x, y, width, height = (round(side) for side in box)
    return f"{picture_url(frame, 'crop')}&x={x}&y={y}&width={width}&height={height}"


def prelabel_crop_url(found: PredictedObject) -> str:
    address = reverse("api:crop-image", args=[found.frame.farm_id, found.pk])
    return f"{address}?v={version_of(found.frame)[:12]}"
