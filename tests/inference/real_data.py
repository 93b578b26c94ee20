import os
from pathlib import Path

import pytest


def real_data(name):
    """A folder of the public data, which the project does not carry."""
    root = os.environ.get("SOWSIGHT_TEST_DATA")
    if not root or not Path(root, name).exists():
        pytest.skip(f"SOWSIGHT_TEST_DATA does not name a folder that has {name}")
    return Path(root, name)
