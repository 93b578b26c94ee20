"""Small drawn COCO folders that a network can learn in seconds."""

import json
import math
import random

import numpy as np
from PIL import Image, ImageDraw

from inference import masks


def draw_scene(seed, size=(224, 168)):
    """Two slanted pale bodies on a dark floor. Only a 10 px mark on one tells them apart."""
    generator = random.Random(seed)
    noise = np.random.default_rng(seed).integers(30, 70, (size[1], size[0], 3), dtype=np.uint8)
    image = Image.fromarray(noise)
    objects = []
    for place, name in enumerate(generator.sample(["marked", "plain"], 2)):
        x, y = size[0] * (0.26 + 0.48 * place), size[1] * generator.uniform(0.3, 0.7)
        heading = complex(math.cos(angle := generator.uniform(0, math.tau)), math.sin(angle))
        rim = [
            complex(42 * math.cos(turn), 18 * math.sin(turn)) * heading
            for turn in np.linspace(0, math.tau, 24)
        ]
        mask = Image.new("1", size)
        ImageDraw.Draw(mask).polygon([(x + point.real, y + point.imag) for point in rim], fill=1)
        image.paste((230, 190, 180), mask=mask)
        if name == "marked":
            ImageDraw.Draw(image).circle(
                (x + 24 * heading.real, y + 24 * heading.imag), 5, fill=(20, 90, 230)
            )
        objects.append((name, masks.encode(np.asarray(mask))))
    return image, objects


def write_dataset(folder, scenes, *, boxes=False):
    folder.mkdir(parents=True)
    ids = {"marked": 7, "plain": 3}
    images, annotations = [], []
    for number, (image, objects) in enumerate(scenes, start=101):
        image.save(folder / f"{number}.png")
        images.append(
            {"id": number, "file_name": f"{number}.png", "width": image.width, "height": image.height}
        )
        for name, mask in objects:
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": number,
                    "category_id": ids[name],
                    "bbox": masks.bounding_box(mask),
                    "segmentation": [] if boxes else mask,
                    "area": masks.area(mask),
                    "iscrowd": 0,
                }
            )
    categories = [{"id": number, "name": name} for name, number in ids.items()]
    document = {"info": {}, "images": images, "annotations": annotations, "categories": categories}
    (folder / "annotations.json").write_text(json.dumps(document))
    return folder


def write_scenes(folder, seeds, *, boxes=False):
    return write_dataset(folder, map(draw_scene, seeds), boxes=boxes)
