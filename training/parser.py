"""Train the silhouette head and then the parser, which reads photos that the former has painted.

python -m training.parser
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from stylekit.core.analysis import Part
from stylekit.vision.heads import parser_head, silhouette_head
from stylekit.vision.parser import join_tokens
from training.crops import painted, staged_crops, view_crops
from training.fitting import Example, drop_channels, fit, stack
from training.hints import REACH_WEIGHT, garment_loss, hinted, reach_loss, with_silhouettes

SILHOUETTE_EPOCHS = 4
PARSER_EPOCHS = 8


def train_silhouette(train: list[Example], validation: list[Example]) -> None:
    head = silhouette_head()

    def loss_of(batch: list[Example]) -> Tensor:
        logits = head(drop_channels(stack(batch, "dino"), 0.15), stack(batch, "pixels"))
        if "boxes" in batch[0]:
            any_part = functional.logsigmoid(logits.float()).expand(-1, len(Part), -1, -1)
            return REACH_WEIGHT * torch.stack(list(map(reach_loss, any_part, batch))).mean()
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
    tokens = [
        join_tokens(e["dino"].flatten(0, 1).float(), e["siglip"].float(), e["kept"]) for e in batch
    ]
    return torch.stack(tokens).unflatten(1, batch[0]["dino"].shape[:2])


def train_parser(train: list[Example], validation: list[Example]) -> None:
    head = parser_head()

    def loss_of(batch: list[Example]) -> Tensor:
        logits = head(drop_channels(joined(batch), 0.3), stack(batch, "pixels"))
        if "boxes" in batch[0]:
            sparse = logits[:, :, ::2, ::2].float().log_softmax(1)
            return torch.stack(list(map(garment_loss, sparse, batch))).mean()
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
    train, validation, real = staged_crops("train"), staged_crops("validation"), view_crops()
    boxed = [example for example in hinted(real) if example["tight"]][::2]
    train_silhouette([*train, *staged_crops("clutter"), *boxed], validation)
    train, validation = painted("train", train), painted("validation", validation)
    train_parser([*train, *with_silhouettes(hinted(painted("views", real)))], validation)


if __name__ == "__main__":
    main()
