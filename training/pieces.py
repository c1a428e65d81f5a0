"""Fit the projection that makes a piece's vector.

python -m training.pieces
"""

import torch
from safetensors.torch import save_file
from torch import Tensor

from stylekit.core.analysis import PIECE_LOOKS
from stylekit.core.vocabulary import load_vocabulary
from stylekit.vision.areas import POOLED
from stylekit.vision.encoders import Siglip
from stylekit.vision.projections import PIECES_FILE
from training.cut_outs import cut_out_examples
from training.examples import Labelled, closet_examples, worn_examples
from training.lens import differences
from training.phrases import text_vectors

PARTS = ("outer", "upper", "dress", "lower", "hosiery", "shoes", "bag", "hat")
BLOCK_WEIGHTS = (1.0, 0.5, 0.7, 1.0)  # of the pooled vector, and of each tap's mean token
CUT_WEIGHT = 1.5  # of the directions that name a garment and its cut
COMPONENTS, WHITENING = 512, 0.2


def vectors_of(examples: list[Labelled]) -> Tensor:
    """Return the features of every piece in the first views of some photos."""
    firsts = (example.seen for example in examples if not example.view)
    return torch.stack([seen[part] for seen in firsts for part in PARTS if part in seen])


def changes_when_cut_out(worn: list[Labelled]) -> Tensor:
    """Return each cut-out's features less those of the same piece as it is worn."""
    as_worn = {example.photo: example.seen for example in worn if not example.view}
    return torch.stack(
        [
            example.seen[part] - as_worn[example.photo][part]
            for example in cut_out_examples()
            for part in PARTS
            if part in example.seen and part in as_worn[example.photo]
        ]
    )


def wide_axes(centred: Tensor) -> Tensor:
    """Return the principal components, and beside them the directions of the garments' names."""
    spreads = centred.unflatten(1, (len(BLOCK_WEIGHTS), -1)).square().sum(2).mean(0).sqrt()
    scale = (torch.tensor(BLOCK_WEIGHTS) / spreads).repeat_interleave(Siglip.width)
    phrases = (
        phrase
        for q in load_vocabulary().questions
        if q.group == "article" or (q.garment == "lower" and q.group in ("length", "shape"))
        for some in q.words.values()
        for phrase in some
    )
    names = differences(text_vectors(phrases)).T
    named = torch.zeros(len(scale), names.shape[1])
    named[POOLED] = CUT_WEIGHT * names / (centred[:, POOLED] @ names).square().sum(1).mean().sqrt()
    return torch.cat([scale[:, None] * torch.svd_lowrank(centred * scale, COMPONENTS)[2], named], 1)


def main() -> None:
    """Fit the axes, damping those along which one garment differs when worn and alone."""
    torch.manual_seed(0)
    worn = worn_examples()
    changes, mean = changes_when_cut_out(worn), vectors_of(worn).mean(0)
    mean_alone = mean + changes.mean(0)
    centred = torch.cat([vectors_of(worn) - mean, vectors_of(closet_examples()) - mean_alone])
    axes = wide_axes(centred)
    usual = (centred @ axes).var(0).mean()
    noise, directions = torch.linalg.eigh((changes @ axes).T.cov())
    axes = axes @ (directions * (noise + usual).rsqrt())
    spread, directions = torch.linalg.eigh((centred @ axes).T.cov())
    axes = axes @ (directions * spread.clamp(min=1e-9) ** (-WHITENING / 2)).flip(1)[:, :PIECE_LOOKS]
    arrays = {"piece.mean": mean, "piece.mean_alone": mean_alone, "piece.axes": axes}
    save_file({name: array.half().contiguous() for name, array in arrays.items()}, PIECES_FILE)


if __name__ == "__main__":
    main()
