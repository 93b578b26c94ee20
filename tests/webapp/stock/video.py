import numpy as np

from tests.clips import sampled_clip, video_of


def add_rows(admin, rows, name):
    """A black video, which adds no frame."""
    content = video_of([np.zeros((32, 32, 3), np.uint8)], codec="mpeg4", tags={"title": name})
    clip = sampled_clip(admin, content, f"{name}.mp4", camera=rows.camera)
    return {"clip": clip, "set_aside_frame": clip.set_aside.get()}
