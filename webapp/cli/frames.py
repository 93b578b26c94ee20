"""`sowsight frames`. It needs no site or database."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from inference.errors import InputError
from inference.video import settings
from inference.video.settings import PixelBox, Sampling
from webapp.cli.models import BAR_SECONDS, PATH


def _box(_context: click.Context, option: click.Parameter, text: str | None) -> PixelBox | None:
    if text is None:
        return None
    try:
        x, y, width, height = map(int, text.split(","))
    except ValueError:
        raise InputError(f"--{option.name} needs four whole numbers, X,Y,W,H, not {text}.") from None
    return x, y, width, height


@click.command()
@click.argument("video", type=PATH)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The folder to save the frames in.")
@click.option("--crop", callback=_box, metavar="X,Y,W,H", help="Keep only this part, in pixels.")
@click.option(
    "--ssim",
    "threshold",
    default=settings.DEFAULT_SSIM,
    show_default=True,
    help="Drop a frame that is at least this like the last one kept. 1 keeps them all.",
)
@click.option("--step", default=settings.DEFAULT_STEP, show_default=True, help="Seconds between frames.")
@click.option(
    "--keep-every",
    default=float(settings.DEFAULT_KEEP_EVERY),
    show_default=True,
    help="Seconds after which a frame is kept however alike; 0 for never.",
)
@click.option("--clock", callback=_box, metavar="X,Y,W,H", help="Black out this part of the whole picture.")
@click.option("--set-aside", type=PATH, metavar="DIR", help="Save damaged, black and blurred frames here.")
def frames(video: Path, out: Path, set_aside: Path | None, **choices: Any) -> None:
    """Save the frames of VIDEO that are worth labelling, as JPEG.

    Each is named after the video and its seconds from the start.
    """
    from tqdm import tqdm

    from inference.video.decoding import Reader
    from inference.video.selection import blacked_out, clock_in_crop, jpeg_of, sift
    from inference.video.source import open_video

    sampling = Sampling(**choices)
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; --out needs the name of a folder.")
    counts = Counter[str]()
    layout = "Reading {percentage:3.0f}% |{bar}| {elapsed}"
    with (
        open_video(video, str(video)) as source,
        tqdm(total=1, bar_format=layout, mininterval=BAR_SECONDS, miniters=0, delay=1) as bar,
    ):
        reader = Reader(source, sampling.step)
        for sample in sift(reader, sampling):
            bar.update(source.share_read - bar.n)
            counts[sample.flaw or ("kept" if sample.is_new else "too alike")] += 1
            if sample.is_new and (folder := set_aside if sample.flaw else out):
                name = f"{video.stem}_{sample.seconds:010.3f}{f'_{sample.flaw}' if sample.flaw else ''}.jpg"
                _save(folder / name, jpeg_of(blacked_out(sample.pixels, clock_in_crop(sampling))))
    out.mkdir(parents=True, exist_ok=True)
    if reader.is_cut_off:
        click.echo(f"{video} is cut off: it breaks at {reader.seconds:.1f} s.", err=True)
    looked_at, kept = counts.total(), counts.pop("kept", 0)
    others = "".join(f" {reason.capitalize()}: {count}." for reason, count in counts.items())
    click.echo(f"Kept {kept} of {looked_at} frames in {out}.{others}", err=True)


def _save(path: Path, content: bytes) -> None:
    """Recorders reuse names, so another video's frame may be there already."""
    if path.exists() and path.read_bytes() != content:
        raise InputError(f"{path} already holds a different picture; choose an empty folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
