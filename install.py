"""Installs Latent Look into .venv, and says what this machine lacks before anything is fetched.

python3 install.py
"""

import compileall
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
CPU_TORCH = "https://download.pytorch.org/whl/cpu"
OLDEST_PYTHON = (3, 11)


def what_is_missing() -> "str | None":
    if sys.version_info < OLDEST_PYTHON:
        return "Latent Look needs Python 3.11 or later. Try: make run PYTHON=python3.12"
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        return "Torch has no build for Intel Macs. On Apple silicon, use an arm64 Python."
    has = {
        "python3-venv": importlib.util.find_spec("ensurepip"),
        # hnswlib is compiled as it is installed.
        "python3-dev": Path(sysconfig.get_path("include"), "Python.h").exists(),
        "g++": os.name == "nt" or any(map(shutil.which, ("c++", "g++", "clang++"))),
    }
    lacking = " ".join(package for package, found in has.items() if not found)
    return (
        f"Something is missing. On Debian or Ubuntu: sudo apt install {lacking}"
        if lacking
        else None
    )


def wants_cpu_torch() -> bool:
    """Only on Linux does PyPI's torch bring CUDA, which is 4 GB."""
    return platform.system() == "Linux" and not shutil.which("nvidia-smi")


def pip_install(*arguments: str, quiet: bool = False) -> bool:
    python = CHECKOUT / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    command = [str(python), "-m", "pip", "install", *arguments]
    errors = subprocess.DEVNULL if quiet else None
    return subprocess.run(command, cwd=CHECKOUT, stderr=errors).returncode == 0


def main() -> None:
    if missing := what_is_missing():
        sys.exit(missing)
    venv.create(CHECKOUT / ".venv", with_pip=True, symlinks=os.name != "nt")
    if wants_cpu_torch():
        torch = re.findall(r"(?m)^torch.*", (CHECKOUT / "requirements.txt").read_text())
        # Without their dependencies, of which that index has only old versions.
        options = "--no-deps", "--retries=1", "--timeout=15", f"--index-url={CPU_TORCH}"
        if not pip_install(*options, *torch, quiet=True):
            print(f"Could not get torch from {CPU_TORCH}. Taking PyPI's, with 4 GB of CUDA.")
    if not pip_install("-e", "."):
        sys.exit("The installation failed. Pip says why above.")
    # As pip does for a wheel, or else the first start would wait for it.
    compileall.compile_dir(CHECKOUT / "stylekit", quiet=1)


if __name__ == "__main__":
    main()
