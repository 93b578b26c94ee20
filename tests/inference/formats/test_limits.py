"""Files that ask for far more than they hold, read in a process whose memory is capped."""

import struct
import subprocess
import sys
import zipfile

import pytest

from tests.inference.formats.files import as_bytes, zipped
from tests.inference.formats.test_coco import document
from tests.inference.formats.test_readers import cvat, region, task

READ_EACH = """
import resource, sys
from pathlib import Path
import psutil
from inference.errors import InputError
from inference.formats.reading import read_labels
from inference.formats.sources import open_source

cap = psutil.Process().memory_info().vms + 200 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in map(Path, sys.argv[1:]):
    try:
        with open_source(path) as source:
            print(*(problem.message for problem in read_labels(source).problems))
    except InputError as error:
        print(error)
"""


def many_files(count):
    """Its index lists one file again and again, and its last record owns up to only one."""
    one = zipped({"a.jpg": b""})
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    index = one[start:end] * count
    return one[:start] + index + struct.pack("<4s4H2IH", b"PK\x05\x06", 0, 0, 1, 1, len(index), start, 0)


def understated(method):
    content = zipped({"a.json": bytes(250 * 2**20)}, method)
    return content.replace(struct.pack("<I", 250 * 2**20), struct.pack("<I", 10))


def bombs():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    aliases = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    huge_runs = {"segmentation": {"size": [10**5, 10**5], "counts": [0, 10**10]}}
    huge_patch = '<mask label="a" rle="0,10000000000" left="0" top="0" width="100000" height="100000"/>'
    line = "0 .5 .5 .1 .1"
    return [
        ({"a.jpg": bytes(300 * 2**20)}, "would unpack to 300 MB"),
        (understated(zipfile.ZIP_DEFLATED), "could not be unpacked"),
        (understated(zipfile.ZIP_BZIP2), "packed in an unusual way"),
        (many_files(1_000_000), "limit of 200,000 files"),
        (many_files(2_000_000), "limit of 200,000 files"),
        *(
            ({name: b"x"}, "leads out of it")
            for name in ("../a.jpg", "/a.jpg", "a\\..\\..\\a.jpg", "C:a.jpg")
        ),
        (
            {"a.xml": f'<!DOCTYPE a [<!ENTITY e0 "x">{entities}]><annotation>&e9;</annotation>'},
            "XML entities",
        ),
        ({"a.xml": '<!DOCTYPE a [<!ENTITY e SYSTEM "b.txt">]><annotation>&e;</annotation>'}, "XML entities"),
        ({"a.xml": "<a>" * 4_000_000}, "limit of 3,000,000 tags"),
        ({"a.txt": line, "data.yaml": aliases + "names: *a12"}, "YAML aliases"),
        ({"a.txt": line, "data.yaml": "names: " + "[" * 50_000}, "nested too deeply"),
        ({"a.json": "[" * 200_000}, "nested too deeply"),
        ({"a.json": "[" + "[]," * 6_000_000 + "[]]"}, "limit of 5,000,000 lists"),
        ({"a.json": document(annotation=huge_runs)}, "its mask has the size"),
        ({"a.json": document({"width": 10**5, "height": 10**5}, huge_runs)}, "too large"),
        ({"a.json": document(annotation={"segmentation": [[0, 0, 1e9, 0, 0, 1e9]]})}, "far outside"),
        ({"a.xml": cvat(huge_patch)}, "claims to be larger than the image"),
        ({"a.json": task(region("brushlabels", rle=[255] * 12))}, "claims 1,073,741,823 pixels"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces this cap.")
def test_each_is_refused_within_200_mb(tmp_path):
    cases = bombs()
    paths = [tmp_path / f"{number}.zip" for number in range(len(cases))]
    for path, (content, _message) in zip(paths, cases, strict=True):
        path.write_bytes(zipped(content) if isinstance(content, dict) else as_bytes(content))
    run = subprocess.run(
        [sys.executable, "-c", READ_EACH, *paths], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stderr
    for answer, (_content, message) in zip(run.stdout.splitlines(), cases, strict=True):
        assert message in answer
