"""Addresses of a frame's pictures. They name the content, so browsers may keep them for good."""

from django.urls import reverse

from inference.masks import Box
from labeling.footage.models import Frame


def picture_url(frame: Frame, kind: str) -> str:
    return f"{reverse(f'api:frame-{kind}', args=[frame.farm_id, frame.pk])}?v={frame.sha256[:12]}"


def crop_url(frame: Frame, box: Box) -> str:
    x, y, width, height = (round(side) for side in box)
    return f"{picture_url(frame, 'crop')}&x={x}&y={y}&width={width}&height={height}"
