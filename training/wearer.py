"""Train the head that finds the wearer.

python -m training.wearer
"""

from functools import partial

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_iou

from stylekit.core.analysis import WHOLE_PHOTO
from stylekit.vision.card import CARD
from stylekit.vision.encoders import ShallowDino
from stylekit.vision.framing import crop_to_grid, nearest_grid
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.heads import WearerHead
from stylekit.vision.wearer import vote_for_box
from training.boxes import box_around
from training.fitting import Example, cached, drop_channels, fit, on_every_core, stack
from training.scenes import BYSTANDER, Stage

SCENES = {"train": 7000, "validation": 300}
EPOCHS = 8


def make_examples(split: str) -> list[Example]:
    stage, dino = Stage(split), ShallowDino(choose_hardware("cpu"))

    def example(seed: int) -> Example:
        scene = stage.photo(seed % len(stage.photos), np.random.default_rng([1, seed]))
        rows, columns = grid = nearest_grid(scene.image.size, WHOLE_PHOTO, CARD.photo_grids)
        mask = np.array(scene.mask.resize((columns * 14, rows * 14), Image.Resampling.NEAREST))
        mask[(mask > 0) & (mask < BYSTANDER)] = 1
        cover, boxes = torch.zeros(rows * columns), torch.zeros(rows * columns, 4)
        for person in np.unique(mask[mask > 0]):
            own = torch.tensor((mask == person).reshape(rows, 14, columns, 14).mean((1, 3)))
            # Relative to the person's fullest cell, so that a distant figure counts in full.
            own = (own / own.max().clamp(min=0.05)).flatten().float()
            boxes[own > cover] = torch.tensor(box_around(mask == person))
            cover = torch.maximum(cover, own)
        tokens = dino([crop_to_grid(scene.image, WHOLE_PHOTO, grid, dino.backbone.patch)])[0]
        return {"dino": tokens.view(*grid, -1).bfloat16(), "cover": cover, "boxes": boxes}

    return on_every_core(example, range(SCENES[split]), f"Scenes ({split})")


def main() -> None:
    torch.manual_seed(0)
    train, validation = (cached(f"wearer-{s}", partial(make_examples, s)) for s in SCENES)
    head = WearerHead()

    def loss_of(batch: list[Example]) -> Tensor:
        logits, boxes = head(drop_channels(stack(batch, "dino"), 0.15))
        cover, truth = stack(batch, "cover"), stack(batch, "boxes")
        weights = cover / cover.sum(1, keepdim=True).clamp(min=1)
        misfit = (
            1
            - box_iou(boxes[..., None, :], truth[..., None, :])[..., 0, 0]
            + (boxes - truth).abs().sum(-1)
        )
        presence = functional.binary_cross_entropy_with_logits(
            logits, (1.5 * cover).clamp(max=1), weight=1 + 10 * weights
        )
        return 3 * presence + (weights * misfit).sum(1).mean()

    def report() -> str:
        fits, false_alarms = [], []
        for example in validation:
            logits, boxes = head(example["dino"][None].float())
            box, belief = vote_for_box(logits[0], boxes[0])
            if example["cover"].any():
                best = box_iou(torch.tensor([box]), example["boxes"]).max()
                fits.append(float(best) * (belief > 0.5))
            else:
                false_alarms.append(belief > 0.5)
        return f"box IoU {np.mean(fits):.3f}, empty scenes accepted {np.mean(false_alarms):.2f}"

    fit(head, "wearer", train, loss_of, report, EPOCHS, batch_size=24)


if __name__ == "__main__":
    main()
