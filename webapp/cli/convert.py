"""`sowsight convert`. It needs no site or database."""

from pathlib import Path

import click

from webapp.cli.models import BAR_SECONDS, PATH

FORMATS = ("coco", "yolo", "yolo-seg", "voc", "csv")


@click.command()
@click.argument("source", type=PATH)
@click.option(
    "--to",
    default="coco",
    show_default=True,
    type=click.Choice(FORMATS, case_sensitive=False),
    help="The format.",
)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The folder to write in.")
@click.option("--no-images", is_flag=True, help="Write only the labels.")
def convert(source: Path, to: str, out: Path, no_images: bool) -> None:
    """Convert the labels in SOURCE, a folder, a zip or one label file, to another format.

    It reads COCO, Pascal VOC, YOLO, LabelMe, CVAT XML and Label Studio JSON, and tells them apart itself.
    Classes keep their names. Only YOLO needs the images to be there. No file is ever replaced.
    """
    from tqdm import tqdm

    from inference.formats.parsing import printable
    from inference.formats.writing import converting

    layout = "Converting {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(total=1, bar_format=layout, mininterval=BAR_SECONDS, miniters=0, delay=2, leave=False) as bar:
        done = converting.convert(
            source, to, out, with_images=not no_images, on_progress=lambda share: bar.update(share - bar.n)
        )
    for remark in done.remarks:
        click.echo(printable(remark), err=True)
    click.echo(
        f"Read {', '.join(done.formats)} and wrote {out}. "
        f"Images: {done.images:,}. Objects: {done.objects:,}. Pictures copied: {done.pictures:,}.",
        err=True,
    )
