"""Telling which files iCloud, OneDrive and the like have evicted, without downloading them.

An evicted file is listed, but its content is only in the cloud, and opening it downloads it.
"""

import os
import plistlib
from contextlib import suppress
from pathlib import Path

IN_CLOUD = "it is only in the cloud; download it, and rescan"

_SF_DATALESS = 0x4000_0000  # in `st_flags`, on macOS
# FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS and FILE_ATTRIBUTE_OFFLINE, on Windows. RECALL_ON_OPEN is
# left out, since its bit also marks a local file that has extended attributes.
_RECALL_OR_OFFLINE = 0x40_0000 | 0x1000
_STUB_SUFFIX = ".icloud"


def is_dataless(status: os.stat_result) -> bool:
    """Return whether a file's status says that its content is not on this machine."""
    flags, attributes = getattr(status, "st_flags", 0), getattr(status, "st_file_attributes", 0)
    return bool(flags & _SF_DATALESS or attributes & _RECALL_OR_OFFLINE)


def is_evicted(path: Path) -> bool:
    """Return whether a file is only in the cloud, be it dataless or replaced by a stub."""
    with suppress(OSError):
        return is_dataless(path.stat())
    name = f".{path.name[1:]}" if path.name.startswith("_") else path.name  # see `read_stub`
    return os.path.lexists(path.parent / f".{name}{_STUB_SUFFIX}")


def is_stub(name: str) -> bool:
    """Return whether a name is that of the stub which iCloud left for a file before macOS 14."""
    return name.startswith(".") and name.endswith(_STUB_SUFFIX)


def read_stub(stub: Path) -> tuple[str, int]:
    """Return the name and size of the file that a stub stands for. An unknown size is 0."""
    name = stub.name[1:].removesuffix(_STUB_SUFFIX)
    if name.startswith("."):  # the stub of _DSC1.jpg has two dots, since "._" is reserved
        name = f"_{name[1:].removeprefix('_')}"
    with suppress(Exception):  # a damaged property list raises all sorts
        return name, int(plistlib.loads(stub.read_bytes())["NSURLFileSizeKey"])
    return name, 0
