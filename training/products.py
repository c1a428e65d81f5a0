"""Train the heads that notice a garment with nobody in it, and outline it.

python -m training.products
"""

import numpy as np
import torch
from PIL import Image
from safetensors.torch import save_file
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn import functional

from stylekit.core.analysis import WHOLE_PHOTO, Part
from stylekit.vision.card import CARD
from stylekit.vision.encoders import ShallowDino
from stylekit.vision.framing import crop_to_grid, nearest_grid
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.heads import NobodyHead, product_head
from training.closet import closet_photos
from training.fashionpedia import fashionpedia_photos
from training.fitting import Example, cached, drop_channels, fit, on_every_core, stack
from training.labelling import Photo
from training.scenes import Random, Scene, Stage
from training.still_lifes import StillLifes

SCENES = {
    "at_home": 1700,
    "on_cloth": 1000,
    "in_a_shop": 2000,
    "flat_lay": 350,
    "worn": 900,
    "empty": 200,
}
EPOCHS = 7
WATCHED = 30  # one example in so many is held out, to follow the training by


def _glance(dino: ShallowDino, image: Image.Image) -> Example:
    """Return a photo's tokens and pixels, as the heads get them."""
    grid = nearest_grid(image.size, WHOLE_PHOTO, CARD.photo_grids)
    (tokens,) = dino([crop_to_grid(image, WHOLE_PHOTO, grid, dino.backbone.patch)])
    pixels = crop_to_grid(image, WHOLE_PHOTO, grid, CARD.siglip.patch)
    return {"dino": tokens.view(*grid, -1).bfloat16(), "pixels": torch.from_numpy(pixels)}


def staged_examples() -> list[Example]:
    """Return scenes with their masks. Worn outfits are outlined too, so that they can be told."""
    stage, dino = Stage("train"), ShallowDino(choose_hardware("cpu"))
    still_lifes = StillLifes(stage)
    kinds = [kind for kind, count in SCENES.items() for _ in range(count)]

    def draw(kind: str, random: Random) -> Scene:
        if kind == "worn":
            return stage.outfit(int(random.integers(len(stage.photos))), random)
        if kind == "empty":
            return stage.backdrop((240, 320), random, plain=0.1)
        return getattr(still_lifes, kind)(random)

    def example(seed: int) -> Example:
        scene = draw(kinds[seed], np.random.default_rng([5, seed]))
        seen = _glance(dino, scene.image)
        size = seen["pixels"].shape[1] // 2, len(seen["pixels"]) // 2
        cover = Image.fromarray(scene.parts > 0).convert("L").resize(size, Image.Resampling.BOX)
        parts = np.flatnonzero(np.bincount(scene.parts.ravel())[1:]) + 1
        is_alone = len(parts) == 1 and parts[0] >= Part.OUTER
        return seen | {
            "cover": torch.tensor(np.array(cover)),
            "alone": torch.tensor(bool(is_alone)),
        }

    return on_every_core(example, range(len(kinds)), "Still lifes")


def real_examples() -> list[Example]:
    """Return photos that have no mask: garments at home, and people, whole and in part."""
    dino = ShallowDino(choose_hardware("cpu"))
    garments, people = closet_photos("train")[1::2], fashionpedia_photos("train")
    photos: list[Photo] = [*garments, *people, *people]

    def example(seed: int) -> Example:
        image = photos[seed].image()
        if seed >= len(garments) + len(people):  # as a shop shows one garment on a model
            top = np.random.default_rng([6, seed]).uniform(0.1, 0.45)
            image = image.crop(np.multiply([0.15, top, 0.85, top + 0.5], 2 * image.size).tolist())
        return _glance(dino, image) | {"alone": torch.tensor(seed < len(garments))}

    return on_every_core(example, range(len(photos)), "Real photos")


def train_nobody(examples: list[Example]) -> None:
    """Fit and save the classifier that sends a photo down the path for garments alone."""
    summaries = torch.cat([NobodyHead.summary(e["dino"][None].float()) for e in examples]).numpy()
    truth, held = stack(examples, "alone").numpy(), np.arange(len(examples)) % WATCHED == 0
    mean = summaries.mean(0)
    model = LogisticRegression(C=0.02, max_iter=300).fit(summaries[~held] - mean, truth[~held])
    print(f"nobody: accuracy {model.score(summaries[held] - mean, truth[held]):.3f}")
    weights = {"weight": model.coef_, "bias": model.intercept_ - model.coef_ @ mean}
    save_file(
        {name: torch.tensor(array, dtype=torch.float32) for name, array in weights.items()},
        CARD.heads / "nobody.safetensors",
    )


def train_outline(examples: list[Example]) -> None:
    """Fit and save the head that outlines a garment."""
    head, watched = product_head(), examples[::WATCHED]
    train = [example for number, example in enumerate(examples) if number % WATCHED]

    def loss_of(batch: list[Example]) -> Tensor:
        logits = head(drop_channels(stack(batch, "dino"), 0.1), stack(batch, "pixels"))[:, 0]
        truth, belief = stack(batch, "cover") / 255, logits.sigmoid()
        # Dice loss gives a small shoe the weight of a coat.
        dice = 2 * (belief * truth).sum((1, 2)) / ((belief + truth).sum((1, 2)) + 1)
        return functional.binary_cross_entropy_with_logits(logits, truth) + 1 - dice.mean()

    def report() -> str:
        fits = []
        for example in watched:
            found = head(example["dino"][None].float(), example["pixels"][None])[0, 0] > 0
            truth = example["cover"] > 127
            fits.append(float((found & truth).sum() / (found | truth).sum().clamp(min=1)))
        return f"IoU {np.mean(fits):.3f}"

    fit(head, "product", train, loss_of, report, EPOCHS, batch_size=16)


def main() -> None:
    """Train both heads, and save them in assets/."""
    torch.manual_seed(0)
    staged = cached("still-lifes", staged_examples)
    train_nobody([*staged, *cached("still-lifes-real", real_examples)])
    train_outline(staged)


if __name__ == "__main__":
    main()
