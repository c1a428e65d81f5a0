"""What the heads' training commands share: cached examples, batches of one shape, the loop."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import platformdirs
import torch
from rich.progress import track
from safetensors.torch import save_file
from torch import Tensor, nn

from stylekit.vision.card import CARD
from stylekit.vision.hardware import CPU_HAS

Example = dict[str, Tensor]
Item = TypeVar("Item")
Result = TypeVar("Result")

CACHE = platformdirs.user_cache_path("latent-look", False) / "training"


def on_every_core(work: Callable[[Item], Result], items: Sequence[Item], what: str) -> list[Result]:
    with ThreadPoolExecutor(
        torch.get_num_threads(), initializer=torch.set_num_threads, initargs=(1,)
    ) as pool:
        return list(track(pool.map(torch.no_grad()(work), items), what, len(items)))


def cached(name: str, make: Callable[[], list[Example]]) -> list[Example]:
    """Backbone passes are the slow part, so they are kept. Delete the file to redo them."""
    path = CACHE / f"{name}.pt"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        torch.save(make(), path)
    print(f"Using {path}", file=sys.stderr)
    return torch.load(path, mmap=True, weights_only=True)


def batches(examples: Sequence[Example], size: int, seed: int) -> Iterator[list[Example]]:
    random = np.random.default_rng(seed)
    by_grid = defaultdict(list)
    for number in random.permutation(len(examples)):
        example = examples[number]
        by_grid[example["dino"].shape, *example].append(example)
    groups = [same[i : i + size] for same in by_grid.values() for i in range(0, len(same), size)]
    for number in random.permutation(len(groups)):
        yield groups[number]


def stack(batch: Sequence[Example], key: str) -> Tensor:
    return torch.stack([example[key] for example in batch])


def drop_channels(tokens: Tensor, share: float) -> Tensor:
    """Dropout of whole channels, without which a head learns the few photos by heart."""
    keep = torch.rand(len(tokens), 1, 1, tokens.shape[-1]) > share
    return tokens.float().mul_(keep / (1 - share))


def fit(
    head: nn.Module,
    name: str,
    examples: Sequence[Example],
    loss_of: Callable[[list[Example]], Tensor],
    report: Callable[[], str],
    epochs: int,
    batch_size: int = 12,
) -> None:
    """Train `head`, print its validation figures after each epoch and save it in assets/."""
    steps = epochs * len(list(batches(examples, batch_size, 0)))
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, steps, pct_start=0.08)
    for epoch in range(epochs):
        head.train()
        losses = []
        for batch in batches(examples, batch_size, epoch):
            with torch.autocast("cpu", torch.bfloat16, enabled=bool(CPU_HAS.get("avx512_bf16"))):
                loss = loss_of(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(head.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        head.eval()
        with torch.no_grad():
            print(
                f"{name} {epoch + 1}/{epochs}: loss {np.mean(losses):.3f}, {report()}", flush=True
            )
    weights = {key: value.half().contiguous() for key, value in head.state_dict().items()}
    save_file(weights, CARD.heads / f"{name}.safetensors")
