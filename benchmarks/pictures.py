"""Pictures that the benchmarks make from the public photos. They stay in memory."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import skimage
import torch
import transformers
from PIL import Image, ImageFilter
from sklearn.datasets import load_sample_images

from benchmarks.common import cache
from stylekit.core.analysis import Box
from stylekit.photos.thumbnails import jpeg_bytes
from training.boxes import box_around
from training.ccp import CcpPhoto

_DETECTOR = "facebook/detr-resnet-50"
_SHOW_A_PERSON = ("astronaut", "camera")
_NARROWEST_CROP = 0.15


def top_of(photo: CcpPhoto) -> bytes:
    """Down to 40% of the person's height."""
    box, image = box_around(photo.mask() > 0), photo.image()
    return jpeg_bytes(
        image.crop(Box(0, 0, 1, box.top + 0.4 * box.height).in_pixels(image.size)), 92
    )


def pasted(photo: CcpPhoto, background: Image.Image) -> bytes:
    opacity = Image.fromarray(photo.mask() > 0).convert("L").filter(ImageFilter.BoxBlur(1))
    return jpeg_bytes(Image.composite(photo.image(), background.resize(opacity.size), opacity), 92)


def backgrounds() -> list[Image.Image]:
    """A pagoda, a flower, a launch pad and a brick wall."""
    arrays = [*load_sample_images().images, skimage.data.rocket(), skimage.data.brick()]
    return [Image.fromarray(array).convert("RGB") for array in arrays]


def person_free_pictures(photos: Sequence[CcpPhoto]) -> tuple[list[bytes], list[bytes]]:
    """The street beside each wearer, where DETR sees no passer-by; and the libraries' samples."""
    strips = {}
    for photo in photos:
        box, image = box_around(photo.mask() > 0), photo.image()
        for side, strip in enumerate((Box(0, 0, box.left, 1), Box(box.right, 0, 1, 1))):
            if strip.width >= _NARROWEST_CROP:
                strips[f"{photo.number} {side}"] = image.crop(strip.in_pixels(image.size))
    saved = cache("ccp") / "person-free.json"
    if not saved.exists():
        saved.write_text(json.dumps(_without_people(strips)))
    files = sorted(Path(skimage.__file__).with_name("data").glob("*.[jp][pn]g"))
    samples = [file.read_bytes() for file in files if file.stem not in _SHOW_A_PERSON]
    samples += [jpeg_bytes(Image.fromarray(array), 92) for array in load_sample_images().images]
    return [jpeg_bytes(strips[key], 92) for key in json.loads(saved.read_text())], samples


@torch.inference_mode()
def _without_people(images: dict[str, Image.Image]) -> list[str]:
    model: Any = transformers.DetrForObjectDetection.from_pretrained(_DETECTOR)
    processor = transformers.DetrImageProcessorPil.from_pretrained(_DETECTOR, do_resize=False)
    person = model.config.label2id["person"]
    return [
        key
        for key, image in images.items()
        if model(**processor(image, return_tensors="pt")).logits.softmax(-1)[..., person].max()
        < 0.5
    ]
