"""`sowsight frames` beside the tag paper's pipeline: FFmpeg at one frame a second, then scikit-image's SSIM.

The clips are made from the real footage in SOWSIGHT_TEST_DATA, and kept in build/video.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import click
import numpy as np
from PIL import Image
from skimage.metrics import structural_similarity

from inference.video.settings import DEFAULT_SSIM
from inference.video.ssim import ssim

CLIPS = Path(__file__).parent.parent / "build" / "video"
SECONDS = 60
# x264's usual structure, and a recorder's, which has no frames that could be skipped.
STRUCTURES = {"with B-frames": [], "without B-frames": ["-bf", "0", "-g", "50"]}
MAX_SSIM_ERROR = 0.001


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], check=True)


def cached(name: str, *arguments: str | Path) -> Path:
    path = CLIPS / f"{name.replace(' ', '-')}.mp4"
    if not path.exists():
        click.echo(f"Making {path}", err=True)
        CLIPS.mkdir(parents=True, exist_ok=True)
        ffmpeg(*arguments, "-f", "mp4", partial := path.with_suffix(".partial"))
        partial.rename(path)
    return path


def minute_of_1080p(structure: str) -> Path:
    """Real pigs in a pen, looped and enlarged, at 25 frames a second and 4 Mbit/s."""
    footage = Path(os.environ["SOWSIGHT_TEST_DATA"], "video", "pen-day-h265.mp4")
    source = ["-stream_loop", "-1", "-i", footage, "-t", str(SECONDS), "-vf", "scale=1920:1080,setsar=1"]
    encoding = ["-r", "25", "-c:v", "libx264", "-preset", "veryfast", "-b:v", "4M", *STRUCTURES[structure]]
    return cached(structure, *source, *encoding)


def run_ours(clip: Path, out: Path) -> tuple[float, float]:
    """The whole command's seconds, start-up included, and its peak memory in MB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "webapp", "frames", str(clip), "--out", str(out)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            peak = _peak_kilobytes(process.pid) or peak
            time.sleep(0.02)
    if process.returncode:
        raise click.ClickException(f"`sowsight frames {clip}` failed.")
    return time.perf_counter() - started, peak / 1024


def _peak_kilobytes(pid: int) -> int:
    """Not `ru_maxrss`, which a child inherits from its parent."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)


def run_paper(clip: Path, out: Path) -> tuple[float, list[int], float]:
    """Its time, the seconds whose frames it keeps, and how far our SSIM is from its own on those pairs."""
    started = time.perf_counter()
    # Uncompressed: JPEG's noise would tip frames that are close to the threshold.
    ffmpeg("-i", clip, "-vf", "fps=1", out / "%05d.bmp")
    kept, last, pairs = [], None, []
    for second, path in enumerate(sorted(out.iterdir())):
        grey = np.asarray(Image.open(path).convert("L"))
        if last is not None:
            gaussian = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}
            pairs.append((last, grey, structural_similarity(last, grey, data_range=255, **gaussian)))
        if last is None or pairs[-1][2] < DEFAULT_SSIM:
            kept.append(second)
            last = grey
    seconds = time.perf_counter() - started
    return seconds, kept, max(abs(ssim(first, second) - float(theirs)) for first, second, theirs in pairs)


def measure() -> list[dict[str, Any]]:
    rows = []
    for structure in STRUCTURES:
        clip = minute_of_1080p(structure)
        with tempfile.TemporaryDirectory() as mine, tempfile.TemporaryDirectory() as theirs:
            ours, _peak = run_ours(clip, Path(mine))
            peer, their_seconds, error = run_paper(clip, Path(theirs))
            our_seconds = sorted(int(float(path.stem.rpartition("_")[2])) for path in Path(mine).iterdir())
        if our_seconds != their_seconds or error > MAX_SSIM_ERROR:
            raise click.ClickException(f"Kept {our_seconds}, not {their_seconds}; SSIM differs by {error}.")
        figures = {"ours": ours, "peer": peer, "unit": "s", "ratio": peer / ours}
        rows.append(
            {"name": "video", "case": structure, **figures, "kept": len(our_seconds), "ssim_error": error}
        )
    return rows


@click.group()
def main() -> None:
    pass


@main.command()
def speed() -> None:
    click.echo(json.dumps(measure(), indent=2))


@main.command()
@click.option("--minutes", default=60, show_default=True)
def memory(minutes: int) -> None:
    """Peak memory on a minute of 1080p, and on that minute repeated."""
    minute = minute_of_1080p("with B-frames")
    long = cached(f"{minutes} minutes", "-stream_loop", str(minutes - 1), "-i", minute, "-c", "copy")
    for length, clip in {1: minute, minutes: long}.items():
        with tempfile.TemporaryDirectory(dir=CLIPS) as out:
            seconds, peak = run_ours(clip, Path(out))
        click.echo(f"{length:3} min: {seconds:6.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
