"""Choosing the device and the number format that the backbones run in."""

import ctypes
import os
import platform
from dataclasses import dataclass

import torch

from stylekit.errors import StylekitError

_GPU_BATCH = 8  # each worker holds a batch of decoded photos
_MAX_WORKERS = 8

# As oneDNN sees it, which can be held to AVX2 to stand in for an older processor.
_HELD_BACK = os.environ.get("ONEDNN_MAX_CPU_ISA") == "AVX2"
CPU_HAS = {"avx2": True} if _HELD_BACK else dict(torch.cpu.get_capabilities())


@dataclass(frozen=True)
class Hardware:
    """Where the nets run. `dtype` is that of the backbones' matrix products."""

    device: torch.device
    dtype: torch.dtype

    @property
    def on_cpu(self) -> bool:
        """Whether the nets run on the processor, and not on a GPU."""
        return self.device.type == "cpu"

    @property
    def float_dtype(self) -> torch.dtype:
        """The format of the products that are not 8-bit."""
        return torch.float32 if self.on_cpu else self.dtype

    @property
    def batch_size(self) -> int:
        """The number of photos to run at once."""
        # A photo to a core is faster than all cores on one batch, and no photo can affect another.
        return 1 if self.on_cpu else _GPU_BATCH

    @property
    def workers(self) -> int:
        """The number of batches in progress at once. On a GPU, most of them are being decoded."""
        cores = os.cpu_count() or 1
        return min(_MAX_WORKERS, cores if self.on_cpu else max(2, cores))


def choose_hardware(device: str = "auto") -> Hardware:
    """Return the hardware for `auto`, `cpu` (8-bit on x86), `cpu-fp32`, `mps` or `cuda[:N]`."""
    present = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    if present:
        present.append("cuda")
    if torch.backends.mps.is_available():
        present.append("mps")
    present += ["cpu", "cpu-fp32"]
    name = present[0] if device == "auto" else device
    if name not in present:
        raise StylekitError(f"This machine has no device {device!r}. It has: {', '.join(present)}.")
    if not name.startswith("cpu"):
        return Hardware(torch.device("cuda:0" if name == "cuda" else name), torch.float16)
    int8 = name == "cpu" and CPU_HAS.get("avx2")
    return Hardware(torch.device("cpu"), torch.int8 if int8 else torch.float32)


def return_freed_memory() -> None:
    """Give freed memory back to the system. glibc would keep up to 400 MB after loading weights."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
