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

# What torch and torchvision have wheels for, within the bounds of requirements.txt. This file keeps
# to the syntax of Python 3.6, so that an old Python gets the message and no SyntaxError.
OLDEST_PYTHON, NEWEST_PYTHON, EXCLUDED_PYTHON = (3, 11), (3, 14), (3, 14, 1)
OLDEST_MACOS, OLDEST_GLIBC = (14,), (2, 28)


def dotted(version: "tuple[int, ...]") -> str:
    """Return a version as text, such as "3.11"."""
    return ".".join(map(str, version))


def is_older(version: str, oldest: "tuple[int, ...]") -> bool:
    """Tell whether a version, given as text, is before another."""
    return tuple(map(int, re.findall(r"\d+", version))) < oldest


def python_problem() -> "str | None":
    """Return why the libraries cannot be installed for this Python, if they cannot."""
    version = tuple(sys.version_info[:3])
    if not OLDEST_PYTHON <= version[:2] <= NEWEST_PYTHON or version == EXCLUDED_PYTHON:
        return (
            f"Latent Look needs Python {dotted(OLDEST_PYTHON)} to {dotted(NEWEST_PYTHON)}, "
            f"except {dotted(EXCLUDED_PYTHON)}, and this is {platform.python_version()}."
        )
    if platform.python_implementation() != "CPython":
        return f"Torch has no build for {platform.python_implementation()}. Use CPython."
    if sys.maxsize < 2**32:
        return "Torch has no build for a 32-bit Python. Use a 64-bit one."
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "pillow-jxl-plugin has no build for a free-threaded Python. Use the usual one."
    return None


def system_problem() -> "str | None":
    """Return why torch cannot be installed on this system and processor, if it cannot."""
    system, machine = platform.system(), platform.machine()
    if system == "Darwin":
        if machine != "arm64":
            return "Torch has no build for Intel Macs. On Apple silicon, use an arm64 Python."
        release = platform.mac_ver()[0]
        if is_older(release, OLDEST_MACOS):
            return f"Torch needs macOS {dotted(OLDEST_MACOS)} or later, and this is {release}."
    elif system == "Windows":
        # Python's own build counts, since Windows on Arm also runs x64 programs.
        if sysconfig.get_platform() != "win-amd64":
            return "PyPI has no torch for Windows on Arm. Use an x64 Python, or WSL."
    elif system == "Linux" and machine in ("x86_64", "aarch64"):
        library, release = platform.libc_ver()
        if library != "glibc":
            return "Torch needs a Linux with glibc, such as Debian. It has no build for musl."
        if is_older(release, OLDEST_GLIBC):
            return f"Torch needs glibc {dotted(OLDEST_GLIBC)} or later, and this is {release}."
    else:
        return f"Torch has no build for {system} on {machine}."
    return None


def what_is_missing() -> "str | None":
    """Return the first reason why the installation would fail, or None."""
    problem = python_problem()
    if problem:
        return f"{problem} To choose another Python: make run PYTHON=python3.13"
    problem = system_problem()
    if problem:
        return problem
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
    """Run pip in the checkout's environment, and tell whether it succeeded."""
    python = CHECKOUT / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    command = [str(python), "-m", "pip", "install", *arguments]
    errors = subprocess.DEVNULL if quiet else None
    return subprocess.run(command, cwd=CHECKOUT, stderr=errors).returncode == 0


def main() -> None:
    """Check this machine, and then install into .venv."""
    missing = what_is_missing()
    if missing:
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
