"""Which pictures to keep: those unlike the last one kept, and one every so often."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, pairwise

import cv2
import numpy as np

from inference.video.decoding import Picture
from inference.video.quality import Flaw, flaw_of
from inference.video.settings import PixelBox, Sampling, overlap
from inference.video.ssim import ssim

JPEG_QUALITY = 95


@dataclass(frozen=True, eq=False)
class Look:
    """What is compared of a picture: its crop, in grey, without the clock."""

    seconds: float
    grey: np.ndarray
    flaw: Flaw | None


@dataclass(frozen=True)
class Sample:
    seconds: float
    pixels: np.ndarray  # cropped; the clock is still in them
    flaw: Flaw | None
    is_new: bool  # unlike the last one kept or, with a flaw, the last one set aside for it


class Sieve:
    """Flawed pictures are compared among themselves, so that a black night is not set aside by the second."""

    def __init__(self, sampling: Sampling) -> None:
        self.sampling = sampling
        self._last: dict[Flaw | None, Look] = {}

    def passes(self, look: Look, likeness_to: Callable[[Look], float]) -> bool:
        last, sampling = self._last.get(look.flaw), self.sampling
        is_due = not last or 0 < sampling.keep_every < look.seconds - last.seconds + sampling.step / 2
        if last and not is_due and sampling.threshold < 1 and likeness_to(last) >= sampling.threshold:
            return False
        self._last[look.flaw] = look
        return True


def sift(pictures: Iterable[Picture], sampling: Sampling) -> Iterator[Sample]:
    """Each is judged on a second thread while the next is decoded, so that the decoder never idles."""
    sieve = Sieve(sampling)

    def judge(picture: Picture) -> Sample:
        pixels, look = _look_at(picture, sampling)
        return Sample(look.seconds, pixels, look.flaw, sieve.passes(look, partial(_likeness, look)))

    with ThreadPoolExecutor(max_workers=1) as thread:
        judgements = (thread.submit(judge, picture) for picture in pictures)
        for judgement, _next in pairwise(chain(judgements, [None])):
            assert judgement
            yield judgement.result()


def sift_at_each(
    pictures: Iterable[Picture], sampling: Sampling, thresholds: Iterable[float]
) -> Iterator[tuple[Sample, list[float]]]:
    """Each sample, with the thresholds that would keep it. No pair is compared twice."""
    sieves = {threshold: Sieve(replace(sampling, threshold=threshold)) for threshold in thresholds}
    for picture in pictures:
        pixels, look = _look_at(picture, sampling)
        likeness_to = cache(partial(_likeness, look))
        kept_by = [at for at, sieve in sieves.items() if not look.flaw and sieve.passes(look, likeness_to)]
        yield Sample(look.seconds, pixels, look.flaw, sampling.threshold in kept_by), kept_by


def blacked_out(pixels: np.ndarray, box: PixelBox | None) -> np.ndarray:
    if box:
        pixels = pixels.copy()
        pixels[_slices(box)] = 0
    return pixels


def jpeg_of(pixels: np.ndarray) -> bytes:
    bgr = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def clock_in_crop(sampling: Sampling) -> PixelBox | None:
    return overlap(sampling.clock, sampling.crop) if sampling.clock and sampling.crop else sampling.clock


def _look_at(picture: Picture, sampling: Sampling) -> tuple[np.ndarray, Look]:
    height, width, _colours = picture.pixels.shape
    pixels = picture.pixels[_slices(sampling.crop_in(width, height))]
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    flaw = Flaw.DAMAGED if picture.is_damaged else flaw_of(grey, max(width, height))
    return pixels, Look(picture.seconds, blacked_out(grey, clock_in_crop(sampling)), flaw)


def _likeness(first: Look, second: Look) -> float:
    return ssim(first.grey, second.grey)


def _slices(box: PixelBox) -> tuple[slice, slice]:
    x, y, width, height = box
    return slice(y, y + height), slice(x, x + width)
