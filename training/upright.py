"""Train the head that tells a sideways photo.

python -m training.upright
"""

import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.linear_model import LogisticRegression

from stylekit.core.analysis import WHOLE_PHOTO, rotated
from stylekit.vision.card import CARD
from stylekit.vision.encoders import ShallowDino
from stylekit.vision.framing import crop_to_grid, nearest_grid
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.heads import UprightHead
from training.fashionpedia import fashionpedia_photos
from training.fitting import Example, cached, on_every_core, stack
from training.scenes import Stage

SCENES = 500


def make_examples() -> list[Example]:
    """Each photo upright, and turned one other way."""
    stage, photos = Stage("train"), fashionpedia_photos("train")
    dino = ShallowDino(choose_hardware("cpu"))

    def example(seed: int) -> Example:
        number, random = seed // 2, np.random.default_rng([3, seed // 2])
        image = (
            photos[number].image()
            if number < len(photos)
            else stage.photo(number % len(stage.photos), random).image
        )
        turn = int(random.choice([1, 2, 3], p=[0.4, 0.2, 0.4])) * (seed % 2)
        image = rotated(image, -turn % 4)
        grid = nearest_grid(image.size, WHOLE_PHOTO, CARD.photo_grids)
        tokens = dino([crop_to_grid(image, WHOLE_PHOTO, grid, dino.backbone.patch)])[0]
        return {
            "summary": UprightHead.summary(tokens.view(1, *grid, -1))[0],
            "turn": torch.tensor(turn),
        }

    return on_every_core(example, range(2 * (len(photos) + SCENES)), "Turned photos")


def main() -> None:
    examples = cached("upright", make_examples)
    fitted = LogisticRegression(C=0.3, max_iter=500).fit(
        stack(examples, "summary"), stack(examples, "turn")
    )
    weights = {"weight": torch.tensor(fitted.coef_), "bias": torch.tensor(fitted.intercept_)}
    save_file(
        {k: v.half().contiguous() for k, v in weights.items()}, CARD.heads / "upright.safetensors"
    )


if __name__ == "__main__":
    main()
