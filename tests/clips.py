"""Bringing a video into a farm, as the upload page does."""

import tempfile
from pathlib import Path

from labeling.video import receiving
from labeling.video.clips import start_sampling
from tests.farm import work
from tests.videos import write_video


def video_of(pictures, **options):
    with tempfile.TemporaryDirectory() as folder:
        return write_video(Path(folder, "video"), pictures, **options).read_bytes()


def upload_clip(member, content, path="clip.mp4", task="eyes", **details):
    clip, _is_new = receiving.start_clip(member, task=task, path=path, size=len(content), **details)
    while (offset := clip.received) < clip.size:
        piece = content[offset : offset + receiving.PIECE_BYTES]
        clip = receiving.add_piece(member, clip, offset=offset, content=piece)
    work()
    clip.refresh_from_db()
    return clip


def sampled_clip(member, content, *args, **details):
    clip = upload_clip(member, content, *args, **details)
    if clip.state == "ready":
        start_sampling(member, clip)
        work()
        clip.refresh_from_db()
    return clip
