"""Indexing beside one whole-photo SigLIP 2 vector made in three ways; stages, memory, rescans.

python -m benchmarks.indexing [--rates-only]

The peers' times include decoding. ONNX Runtime is the faster one, so the lead over transformers
flatters us. The variables that hold torch to AVX2 do not hold ONNX Runtime.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.common import in_fresh_process, peak_gigabytes, seconds, show
from stylekit import Collection
from stylekit.evaluation.baselines import embed
from stylekit.locations import datasets
from stylekit.pipeline import indexing, reading
from stylekit.pipeline.indexing import Indexer
from stylekit.progress import quiet
from stylekit.store.opening import open_database
from stylekit.vision.card import CARD
from stylekit.vision.hardware import CPU_HAS
from training.ccp import ccp_photos

ROUNDS, PHOTOS_PER_ROUND = 3, 64
ALONE = ("closet", "outfits", "products", "dresses")
# Holds every library to the instructions of a laptop that has neither bf16 nor VNNI.
AVX2_ONLY = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


def index(folder: Path) -> None:
    """Everything but finding the styles, into a new store."""
    with tempfile.TemporaryDirectory() as store:
        database = open_database(Path(store, "store"))
        Indexer(database, folder, quiet).run("cpu")
        database.close()


def baseline(folder: Path) -> None:
    import torch

    assert torch.get_num_threads() > 1, "the baseline must have every core, as ours does"
    paths = sorted(folder.iterdir())
    for start in range(0, len(paths), 8):
        embed("siglip", [Image.open(path).convert("RGB") for path in paths[start : start + 8]])


@cache
def whole_photo_encoder() -> Callable[[Path], object]:
    import torch

    from stylekit.vision.encoders import Siglip
    from stylekit.vision.hardware import choose_hardware

    siglip = Siglip(choose_hardware("cpu"))

    @torch.inference_mode()
    def encode(path: Path) -> object:
        pixels = np.array(
            Image.open(path).convert("RGB").resize((224, 224), Image.Resampling.BILINEAR)
        )
        (tokens,) = siglip.run([siglip.embed(pixels)])
        return siglip.pool(tokens, torch.ones(1, len(tokens)))

    return encode


def baseline_in_8_bits(folder: Path) -> None:
    """The same vector with our own products and a photo to a core: what quantising alone gives."""
    import torch

    encode, cores = whole_photo_encoder(), torch.get_num_threads()
    with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        list(pool.map(encode, folder.iterdir()))
    torch.set_num_threads(cores)


@cache
def onnx_session() -> Any:
    """Export transformers' SigLIP 2 image tower, in fp32, and open it with one thread a call."""
    import onnxruntime
    import torch
    import transformers

    model = transformers.SiglipVisionModel.from_pretrained(CARD.siglip.folder()).eval()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    pixels = torch.rand(1, 3, 224, 224)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "siglip.onnx"))
        names = {"input_names": ["pixels"], "output_names": ["tokens", "vector"]}
        torch.onnx.export(model, (pixels,), path, verbose=False, **names)  # type: ignore[arg-type]
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    (vector,) = session.run(["vector"], {"pixels": pixels.numpy()})
    np.testing.assert_allclose(vector, model(pixels).pooler_output.detach().numpy(), atol=1e-2)
    return session


def baseline_in_onnx(folder: Path) -> None:
    """Make the same vector under ONNX Runtime, a photo to a core. It is the fastest exact peer."""
    session = onnx_session()

    def encode(path: Path) -> object:
        image = Image.open(path).convert("RGB").resize((224, 224), Image.Resampling.BILINEAR)
        pixels = (np.asarray(image) / 255 - CARD.siglip.mean) / CARD.siglip.std
        return session.run(["vector"], {"pixels": pixels.transpose(2, 0, 1)[None].astype("f4")})

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(encode, folder.iterdir()))


def rates(folders: list[Path]) -> list[float]:
    """Photos a second, ours and each baseline's, in turns. The first folder warms them up."""
    times = [
        [seconds(way, folder) for way in (index, baseline, baseline_in_onnx, baseline_in_8_bits)]
        for folder in folders
    ]
    return list(PHOTOS_PER_ROUND * ROUNDS / np.sum(times[1:], axis=0))


def upload_seconds(folder: Path) -> float:
    sample = Collection()

    def answer(data: bytes) -> None:
        (photo,) = sample.describe([data], "cpu", afresh=True)
        assert photo.outfit
        sample.lookbook().similar(photo.outfit)

    return float(
        np.median([seconds(answer, path.read_bytes()) for path in sorted(folder.iterdir())[:30]])
    )


def stages(folder: Path) -> list[list[object]]:
    import torch

    from stylekit.vision import describer, encoders, int8, parser, wearer

    spent: defaultdict[str, float] = defaultdict(float)

    def time_calls(owner: Any, name: str, stage: str) -> None:
        real = getattr(owner, name)

        def timed(*arguments: Any) -> Any:
            start, result = time.perf_counter(), real(*arguments)
            spent[stage] += time.perf_counter() - start
            if stage == "8-bit products":
                spent["operations"] += 2 * result.size * arguments[1][0].shape[1]
            return result

        setattr(owner, name, timed)

    timed_calls = {
        "reading and decoding": (reading, "_open"),
        "first glance (DINOv2)": (wearer.WearerFinder, "glance"),
        "wearer": (wearer.WearerFinder, "find"),
        "parser (DINOv2, SigLIP 2, heads, edges)": (parser.OutfitParser, "__call__"),
        "of which SigLIP 2": (encoders.Siglip, "__call__"),
        "words, colours and mask": (describer.Describer, "outfit"),
        "thumbnail": (reading, "make_tile"),
        "storing": (indexing.Indexer, "_store"),
        "8-bit products": (int8.Int8Linear, "multiply"),
    }
    index(folder)
    for stage, (owner, name) in timed_calls.items():
        time_calls(owner, name, stage)
    elapsed = seconds(index, folder)
    layer = int8.Int8Linear((torch.randn(2048, 2048), torch.zeros(2048)), torch.ones(2, 2048))
    rounded, operations = layer.quantise(np.ones((2048, 2048), np.float32)), spent["operations"]
    rows: list[list[object]] = [
        [s, f"{spent[s] / PHOTOS_PER_ROUND * 1000:.1f} ms"] for s in timed_calls
    ]
    cores = os.cpu_count() or 1
    with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        fastest = min(
            seconds(lambda: list(pool.map(layer.multiply, [rounded] * cores))) for _ in range(20)
        )
    peak = cores * 2 * 2048**3 / fastest
    rate = operations / elapsed
    share = f"{rate / 1e9:.0f} of {peak / 1e9:.0f} GOP/s, {rate / peak:.0%}"
    return [*rows, ["share of the 8-bit peak, over the whole run", share]]


def memory(folder: Path) -> float:
    index(folder)
    return peak_gigabytes()


def main(scratch: Path, rates_only: bool) -> None:
    os.environ["STYLEKIT_HOME"] = str(scratch / "home")
    photos = [photo.path for photo in ccp_photos("train", "validation", "test")]

    def folder_of(
        name: str, paths: list[Path], place: Callable[[Path, Path], object] = shutil.copyfile
    ) -> Path:
        (folder := scratch / name).mkdir()
        for number, path in enumerate(paths):
            place(path, folder / f"{number}{path.suffix}")
        return folder

    rounds = [
        folder_of(f"round {n}", photos[n::32][: PHOTOS_PER_ROUND if n else 16])
        for n in range(ROUNDS + 1)
    ]
    alone = [path for name in ALONE for path in sorted((datasets() / name / "images").iterdir())]
    alone_rounds = [
        folder_of(
            f"alone {n}",
            alone[n :: len(alone) // PHOTOS_PER_ROUND][: PHOTOS_PER_ROUND if n else 16],
        )
        for n in range(ROUNDS + 1)
    ]
    speeds = {
        "street photos": in_fresh_process(rates, rounds),
        "garments alone": in_fresh_process(rates, alone_rounds),
    }
    if CPU_HAS.get("avx512_vnni") or CPU_HAS.get("avx_vnni"):
        speeds["street photos, held to AVX2"] = in_fresh_process(rates, rounds, **AVX2_ONLY)
    rows = [
        [name, f"{ours:.2f}", *(f"{peer:.2f} ({ours / peer:.2f})" for peer in peers)]
        for name, (ours, *peers) in speeds.items()
    ]
    header = ["", "Latent Look", "transformers", "ONNX Runtime", "our 8-bit products"]
    show("Photos a second, and in brackets our rate over the peer's", header, rows)
    if rates_only:
        return
    two_photos = 2 / speeds["street photos"][1]
    upload = in_fresh_process(upload_seconds, rounds[1])
    show(
        "Seconds", ["one upload, matches included", "baseline, two photos"], [[upload, two_photos]]
    )
    show("Time per photo on one core", ["stage", "time"], in_fresh_process(stages, rounds[1]))

    def enlarge(source: Path, target: Path) -> None:
        Image.open(source).resize((3024, 4032)).save(target, quality=92)

    folders = {
        "32 photos of 12 megapixels": folder_of("large", photos[:32], enlarge),
        "150 photos": folder_of("few", photos[:150]),
        "1,500 photos": folder_of("many", photos[:1500]),
    }
    peaks = [[name, f"{in_fresh_process(memory, folder):.2f}"] for name, folder in folders.items()]
    show("Peak memory", ["folder", "GB"], peaks)
    links = folder_of("links", sorted(rounds[0].iterdir())[:10] * 2000, os.link)
    Collection.from_folder(links)
    show(
        "Rescan of 20,000 unchanged files", ["seconds"], [[seconds(Collection.from_folder, links)]]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rates-only", action="store_true", help="stop after the first table")
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), parser.parse_args().rates_only)
