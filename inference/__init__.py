"""Networks, training, evaluation and the image and mask formats they read. Knows no Django."""

import os

# Both are read once, when their library is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Torch's threads otherwise spin for milliseconds on cores that the site and other workers need.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
