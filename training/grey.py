"""Fit the mapping of a grey photo's look to where it would lie in colour.

python -m training.grey
"""

import torch
from safetensors.torch import save_file
from torch import Tensor

from stylekit.vision.areas import POOLED, embed_body
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.parser import OutfitParser
from stylekit.vision.projections import GREY_FILE
from stylekit.vision.wearer import WearerFinder
from training.examples import Labelled, worn_examples
from training.fitting import Example, cached, on_every_core, stack

GREY_AXES, GREY_RIDGE = 128, 0.3


def greyed(examples: list[Labelled]) -> list[Example]:
    hardware = choose_hardware("cpu")
    finder, parser = WearerFinder(hardware), OutfitParser(hardware)

    def look(example: Labelled) -> Example:
        image = example.photo.image().convert("L").convert("RGB")
        if not (found := finder([image], may_turn=False)[0]):
            return {}
        seen = embed_body(parser.siglip, parser([image], [found.wearer])[0])
        return {
            "grey": torch.tensor(seen["look"][POOLED]),
            "own": example.seen["look"][POOLED].clone(),
        }

    return [pair for pair in on_every_core(look, examples, "Grey photos") if pair]


def grey_mapping(examples: list[Labelled]) -> dict[str, Tensor]:
    """Ridge regression of what colour adds on the grey look, at a reduced rank."""
    pairs = cached("grey", lambda: greyed(examples))
    grey = stack(pairs, "grey")
    lost, centred = stack(pairs, "own") - grey, grey - grey.mean(0)
    spread = centred.T @ centred + GREY_RIDGE * torch.eye(grey.shape[1])
    weights = torch.linalg.solve(spread, centred.T @ lost)
    moves = torch.linalg.svd(centred @ weights, full_matrices=False)[2][:GREY_AXES]
    axes = weights @ moves.T
    offset = lost.mean(0) - grey.mean(0) @ axes @ moves
    return {"grey.axes": axes, "grey.moves": moves, "grey.offset": offset}


def main() -> None:
    torch.manual_seed(0)
    firsts = {example.photo: example for example in reversed(worn_examples())}
    examples = list(firsts.values())
    arrays = grey_mapping(examples)
    save_file({name: array.half().contiguous() for name, array in arrays.items()}, GREY_FILE)


if __name__ == "__main__":
    main()
