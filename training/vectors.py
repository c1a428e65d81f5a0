"""Fit the projection that makes a piece's vector, and the mapping of a grey photo's look.

python -m training.vectors
"""

import torch
from safetensors.torch import save_file
from torch import Tensor

from stylekit.core.analysis import PIECE_SIZE
from stylekit.core.vocabulary import load_vocabulary
from stylekit.vision.areas import POOLED, embed_body
from stylekit.vision.encoders import Siglip
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.parser import OutfitParser
from stylekit.vision.reader import VECTORS_FILE
from stylekit.vision.wearer import WearerFinder
from training.examples import Labelled, training_examples
from training.fitting import Example, cached, on_every_core, stack
from training.lens import differences
from training.phrases import text_vectors

GREY_AXES, GREY_RIDGE = 128, 0.3
PIECES = ("outer", "upper", "dress", "lower", "hosiery", "shoes", "bag", "hat")
BLOCK_WEIGHTS = (0.7, 0, 0, 1.4)  # of the pooled vector, and of each tap's mean token
NAMES_WEIGHT = 2.8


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


def piece_axes(examples: list[Labelled]) -> dict[str, Tensor]:
    """Principal components, half whitened, with more weight on what names a garment and its cut."""
    pieces = torch.stack([e.seen[part] for e in examples for part in PIECES if part in e.seen])
    centred = pieces - (mean := pieces.mean(0))
    spreads = centred.unflatten(1, (len(BLOCK_WEIGHTS), -1)).square().sum(2).mean(0).sqrt()
    scale = (torch.tensor(BLOCK_WEIGHTS) / spreads).repeat_interleave(Siglip.width)
    cuts = (
        q
        for q in load_vocabulary().questions
        if q.garment == "lower" and q.group in ("length", "shape")
    )
    articles = (q for q in load_vocabulary().questions if q.group == "article")
    names = differences(
        text_vectors(p for q in (*articles, *cuts) for own in q.words.values() for p in own)
    )
    lens = torch.zeros(len(mean), len(names))
    lens[POOLED] = (
        NAMES_WEIGHT * names.T / (centred[:, POOLED] @ names.T).square().sum(1).mean().sqrt()
    )
    _, strengths, axes = torch.svd_lowrank(
        torch.cat([centred * scale, centred @ lens], 1), 2 * PIECE_SIZE, 4
    )
    axes = axes[:, :PIECE_SIZE] / strengths[:PIECE_SIZE].sqrt()
    return {
        "piece.mean": mean,
        "piece.axes": scale[:, None] * axes[: len(mean)] + lens @ axes[len(mean) :],
    }


def main() -> None:
    torch.manual_seed(0)
    firsts = {example.photo: example for example in reversed(training_examples())}
    examples = list(firsts.values())
    arrays = grey_mapping(examples) | piece_axes(examples)
    save_file({name: array.half().contiguous() for name, array in arrays.items()}, VECTORS_FILE)


if __name__ == "__main__":
    main()
