"""Train the silhouette head and then the parser, which reads photos that the former has painted.

python -m training.parser
"""

from functools import partial

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from stylekit.core.boxes import Box, outfit_frame
from stylekit.core.regions import Part
from stylekit.vision.backdrop import join_tokens, paint_out
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Dino, Siglip
from stylekit.vision.framing import cut, nearest_grid
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.heads import load_head, parser_head, silhouette_head
from training.boxes import box_around
from training.fitting import Example, cached, drop_channels, fit, on_every_core, stack
from training.scenes import Stage

VIEWS_PER_PHOTO = {"train": 8, "validation": 1}
SILHOUETTE_EPOCHS = 3
PARSER_EPOCHS = 7


def make_crops(split: str) -> list[Example]:
    """Each photo once as it is, and then in random scenes with an imperfect box."""
    stage, dino = Stage(split), Dino(choose_hardware("cpu"))

    def example(seed: int) -> Example:
        view, number = divmod(seed, len(stage.photos))
        random = np.random.default_rng([2, seed])
        scene = stage.outfit(number, random) if view else stage.photos[number]
        if (scene.parts > 0).sum() < 2000:
            scene = stage.photos[number]
        box = box_around(scene.parts > 0)
        if view:
            slip = random.normal(0, [0.07 * box.width, 0.025 * box.height] * 2)
            box = Box(*(np.array(box) + slip).clip(0, 1).tolist())
        frame = outfit_frame(box)
        stretched = scene.image.width * np.exp(random.normal(0.08, 0.18) * bool(view))
        rows, columns = grid = nearest_grid(
            (stretched, scene.image.height), frame, CARD.outfit_grids
        )
        parts = Image.fromarray(scene.parts).resize(
            (columns * 8, rows * 8), Image.Resampling.NEAREST, frame.in_pixels(scene.image.size)
        )
        tokens = dino([cut(scene.image, frame, grid, Dino.backbone.patch)])[0]
        return {
            "dino": tokens.view(*grid, -1).bfloat16(),
            "pixels": torch.from_numpy(cut(scene.image, frame, grid, Siglip.backbone.patch)),
            "parts": torch.from_numpy(np.array(parts)),
        }

    seeds = range(VIEWS_PER_PHOTO[split] * len(stage.photos))
    return on_every_core(example, seeds, f"Crops ({split})")


def read_painted(crops: list[Example]) -> list[Example]:
    siglip = Siglip(choose_hardware("cpu"))
    silhouette = load_head(silhouette_head(), "silhouette", siglip.device)

    def example(crop: Example) -> Example:
        logits = silhouette(crop["dino"][None].float(), crop["pixels"][None])[0]
        painted, kept = paint_out(crop["pixels"], logits)
        return {"siglip": siglip([painted], [kept])[0].bfloat16(), "kept": kept}

    return on_every_core(example, crops, "Painted crops")


def train_silhouette(train: list[Example], validation: list[Example]) -> None:
    head = silhouette_head()

    def loss_of(batch: list[Example]) -> Tensor:
        logits = head(drop_channels(stack(batch, "dino"), 0.15), stack(batch, "pixels"))
        truth = (stack(batch, "parts") > 0).float()
        return functional.binary_cross_entropy_with_logits(logits[:, 0], truth)

    def report() -> str:
        fits = []
        for crop in validation:
            found = head(crop["dino"][None].float(), crop["pixels"][None])[0, 0] > 0
            truth = crop["parts"] > 0
            fits.append(float((found & truth).sum() / (found | truth).sum()))
        return f"IoU {np.mean(fits):.3f}"

    fit(head, "silhouette", train, loss_of, report, SILHOUETTE_EPOCHS)


def joined(batch: list[Example]) -> Tensor:
    tokens = [join_tokens(e["dino"].flatten(0, 1), e["siglip"], e["kept"]) for e in batch]
    return torch.stack(tokens).unflatten(1, batch[0]["dino"].shape[:2])


def train_parser(train: list[Example], validation: list[Example]) -> None:
    head = parser_head()

    def loss_of(batch: list[Example]) -> Tensor:
        logits = head(drop_channels(joined(batch), 0.3), stack(batch, "pixels"))
        # Every third pixel, from a random start, teaches as much as all of them.
        chosen = slice(int(torch.randint(3, ())), None, 3)
        logits = logits.permute(0, 2, 3, 1).reshape(-1, len(Part))[chosen].T.contiguous()
        truth = stack(batch, "parts").flatten()[chosen].long()
        log_belief = logits.float().log_softmax(0)
        right = log_belief.gather(0, truth[None])[0]
        # Dice loss gives a hat the weight of a coat, as mean IoU does.
        shared = torch.zeros(len(Part)).index_add(0, truth, right.exp())
        true_area = torch.bincount(truth, minlength=len(Part))
        dice = 2 * shared / (log_belief.exp().sum(1) + true_area + 1)
        return 1 - dice[true_area > 0].mean() - right.mean()

    def report() -> str:
        confusion = torch.zeros(len(Part) ** 2)
        for crop in validation:
            found = head(joined([crop]).float(), crop["pixels"][None])[0].argmax(0)
            pairs = crop["parts"].long() * len(Part) + found
            confusion += torch.bincount(pairs.flatten(), minlength=len(Part) ** 2)
        confusion = confusion.view(len(Part), -1)
        fits = confusion.diag() / (confusion.sum(0) + confusion.sum(1) - confusion.diag())
        return f"mIoU {fits.mean():.3f} ({' '.join(f'{fit:.2f}' for fit in fits)})"

    fit(head, "parser", train, loss_of, report, PARSER_EPOCHS)


def main() -> None:
    torch.manual_seed(0)
    crops = {s: cached(f"crops-{s}", partial(make_crops, s)) for s in VIEWS_PER_PHOTO}
    train_silhouette(crops["train"], crops["validation"])
    for split, examples in crops.items():
        painted = cached(f"painted-{split}", partial(read_painted, examples))
        for example, more in zip(examples, painted, strict=True):
            example.update(more)
    train_parser(crops["train"], crops["validation"])


if __name__ == "__main__":
    main()
