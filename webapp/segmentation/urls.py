from webapp.segmentation.api import SegmentViewSet

api = [
    ("frames", SegmentViewSet, "segment"),
]
