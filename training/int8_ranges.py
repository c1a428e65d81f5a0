"""Measure the inputs of the backbones' linear layers, which 8-bit products need to know.

python -m training.int8_ranges
"""

from collections import defaultdict
from collections.abc import Callable

import torch
from safetensors.torch import save_file
from torch import Tensor

from stylekit.core.analysis import WHOLE_PHOTO, Box
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Dino, Siglip
from stylekit.vision.framing import crop_to_grid
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.int8 import LINEAR_LAYERS
from training.ccp import ccp_photos

PHOTOS = 24
VIEWS = ((WHOLE_PHOTO, (14, 9)), (Box(0.25, 0.05, 0.75, 1.0), (23, 9)))

Layer = Callable[[Tensor], Tensor]


def recording(layer: Layer, seen: list[Tensor]) -> Layer:
    def record(x: Tensor) -> Tensor:
        mean = x.mean(0)
        seen.append(torch.stack([mean, (x - mean).abs().amax(0)]))
        return layer(x)

    return record


@torch.inference_mode()
def main() -> None:
    hardware = choose_hardware("cpu-fp32")
    dino, siglip = Dino(hardware), Siglip(hardware)
    seen: dict[str, list[Tensor]] = defaultdict(list)
    for encoder in (dino, siglip):
        for number, block in enumerate(encoder.blocks):
            for name in LINEAR_LAYERS:
                key = f"{encoder.name}.{number}.{name}"
                setattr(block, name, recording(getattr(block, name), seen[key]))
    for photo in ccp_photos("train")[::64][:PHOTOS]:
        for box, grid in VIEWS:
            dino([crop_to_grid(photo.image(), box, grid, dino.backbone.patch)])
            pixels = crop_to_grid(photo.image(), box, grid, siglip.backbone.patch)
            siglip.run([siglip.embed(pixels)])
    ranges = {key: torch.stack(values).mean(0).half() for key, values in seen.items()}
    save_file(ranges, CARD.heads / "int8.safetensors")


if __name__ == "__main__":
    main()
