"""Loads exports with Ultralytics and MMDetection, and prints what they saw as JSON.

A process of its own, since importing either changes settings of torch, OpenCV and Pillow for good.
"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

ATTEMPTS = []


def refuse_the_network(event, arguments):
    if event in {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"}:
        ATTEMPTS.append(f"{event} {arguments}")
        raise OSError("offline")


def by_ultralytics(folder, task):
    from inference import ultralytics_setup  # noqa: F401, I001
    from ultralytics.data import YOLODataset
    from ultralytics.data.utils import check_det_dataset

    data = check_det_dataset(str(folder / "data.yaml"))
    seen = {}
    for side in ("train", "test"):
        for item in YOLODataset(img_path=data[side], data=data, task=task, imgsz=64, augment=False):
            centres, sizes = item["bboxes"][:, :2] * 64, item["bboxes"][:, 2:] * 64
            centres[:, 1] -= (64 - item["ori_shape"][0]) / 2  # padded to a square
            seen[f"{side}/{Path(item['im_file']).name}"] = {
                "classes": [data["names"][int(index)] for index in item["cls"]],
                "boxes": [
                    [*a, *b] for a, b in zip((centres - sizes / 2).tolist(), sizes.tolist(), strict=True)
                ],
            }
    return seen


def by_mmdetection(classes, **layout):
    from inference import mmdet_setup  # noqa: F401, I001
    from mmdet.registry import DATASETS
    from mmdet.utils import register_all_modules

    register_all_modules()
    labels = {"type": "LoadAnnotations", "with_mask": layout["type"] == "CocoDataset"}
    dataset = DATASETS.build(
        {"metainfo": {"classes": classes}, "pipeline": [{"type": "LoadImageFromFile"}, labels], **layout}
    )
    return {
        Path(item["img_path"]).name: {
            "classes": [classes[index] for index in item["gt_bboxes_labels"]],
            "corners": item["gt_bboxes"].tensor.tolist(),
            "areas": item["gt_masks"].areas.tolist() if "gt_masks" in item else None,
            "ignored": bool(item["gt_ignore_flags"].any()),
        }
        for item in dataset
    }


def operators():
    from inference import mmdet_setup  # noqa: F401, I001
    import torch
    from mmcv.ops import RoIAlign, nms, soft_nms

    boxes, scores = (
        torch.tensor([[0.0, 0, 9, 9], [1, 1, 9, 9], [20, 20, 29, 29]]),
        torch.tensor([0.5, 0.9, 0.7]),
    )
    columns = torch.arange(8.0).expand(1, 1, 8, 8)
    seen = {
        "nms": nms(boxes, scores, 0.5)[1].tolist(),
        "roi_align": RoIAlign((1, 2))(columns, torch.tensor([[0.0, 2, 2, 6, 6]])).flatten().tolist(),
    }
    try:
        soft_nms(boxes, scores)
    except NotImplementedError as error:
        seen["soft_nms"] = str(error)
    return seen


def load_all(folder, classes):
    coco = {
        "ann_file": "annotations.json",
        "data_prefix": {"img": ""},
        "data_root": str(folder / "coco/train"),
    }
    voc = {"ann_file": "ImageSets/Main/train.txt", "data_prefix": {"sub_data_root": ""}}
    return {
        "yolo": by_ultralytics(folder / "yolo", "detect"),
        "yolo-seg": by_ultralytics(folder / "yolo-seg", "segment"),
        "coco": by_mmdetection(classes, type="CocoDataset", **coco),
        "voc": by_mmdetection(classes, type="XMLDataset", data_root=str(folder / "voc"), **voc),
        "operators": operators(),
        "network": ATTEMPTS,
    }


if __name__ == "__main__":
    sys.addaudithook(refuse_the_network)
    with redirect_stdout(sys.stderr):
        result = load_all(Path(sys.argv[1]), sys.argv[2:])
    print(json.dumps(result))
