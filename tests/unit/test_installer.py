"""What install.py decides on other machines, with pip replaced."""

import ast
import platform
import shutil
import sys
import sysconfig
import tomllib
from types import SimpleNamespace

import pytest
from packaging.specifiers import SpecifierSet

import install


@pytest.fixture
def run_on(monkeypatch):
    def run(
        system, programs=("g++",), machine="x86_64", reachable=True, python=(3, 12, 0), bits=64,
        implementation="CPython", free_threaded=0, macos="14.0", libc=("glibc", "2.28"),
        build="win-amd64",
    ):  # fmt: skip
        calls, config = [], sysconfig.get_config_vars()

        def pip(*arguments, quiet=False):
            calls.append(" ".join(arguments))
            return reachable or install.CPU_TORCH not in calls[-1]

        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "machine", lambda: machine)
        monkeypatch.setattr(platform, "python_implementation", lambda: implementation)
        monkeypatch.setattr(platform, "mac_ver", lambda: (macos, ("", "", ""), machine))
        monkeypatch.setattr(platform, "libc_ver", lambda: libc)
        monkeypatch.setattr(sysconfig, "get_platform", lambda: build)
        monkeypatch.setitem(config, "Py_GIL_DISABLED", free_threaded)
        interpreter = SimpleNamespace(version_info=python, maxsize=2 ** (bits - 1) - 1)
        interpreter.exit = sys.exit
        monkeypatch.setattr(install, "sys", interpreter)
        monkeypatch.setattr(shutil, "which", lambda name: name in programs)
        monkeypatch.setattr(install.venv, "create", lambda *_, **__: None)
        monkeypatch.setattr(install.compileall, "compile_dir", lambda *_, **__: None)
        monkeypatch.setattr(install, "pip_install", pip)
        install.main()
        return calls

    return run


@pytest.mark.parametrize("reachable", [True, False])
def test_linux_without_a_card_tries_the_cpu_build_first(run_on, reachable, capsys):
    first, then = run_on("Linux", reachable=reachable)
    assert all(part in first for part in (install.CPU_TORCH, " torch>=", " torchvision>="))
    assert (then, "4 GB" in capsys.readouterr().out) == ("-e .", not reachable)


def test_other_machines_take_pypis(run_on):
    assert run_on("Linux", ("g++", "nvidia-smi")) == run_on("Darwin", machine="arm64") == ["-e ."]


def test_what_is_missing_is_named_before_anything_is_fetched(run_on):
    with pytest.raises(SystemExit, match="Intel Macs"):
        run_on("Darwin")
    with pytest.raises(SystemExit, match=r"apt install g\+\+$"):
        run_on("Linux", programs=())


@pytest.mark.parametrize(
    ("system", "details", "message"),
    [
        ("Darwin", {"machine": "arm64", "macos": "13.7.4"}, "macOS 14 or later, and this is 13.7"),
        ("Linux", {"libc": ("glibc", "2.27")}, "glibc 2.28 or later"),
        ("Linux", {"libc": ("glibc", "2.9")}, "glibc 2.28 or later"),
        ("Linux", {"libc": ("", "")}, "musl"),
        ("Linux", {"libc": ("musl", "1.2.5")}, "musl"),
        ("Linux", {"machine": "riscv64"}, "Linux on riscv64"),
        ("Linux", {"machine": "aarch64", "bits": 32}, "32-bit"),
        ("Linux", {"python": (3, 14, 2), "free_threaded": 1}, "free-threaded"),
        ("Linux", {"implementation": "PyPy"}, "PyPy"),
        ("Windows", {"machine": "ARM64", "build": "win-arm64"}, "Windows on Arm"),
        ("Windows", {"machine": "AMD64", "build": "win32", "bits": 32}, "32-bit"),
        ("FreeBSD", {"machine": "amd64"}, "FreeBSD"),
    ],
)
def test_a_machine_that_has_no_wheels_is_told_why(run_on, system, details, message):
    with pytest.raises(SystemExit, match=message):
        run_on(system, **details)


@pytest.mark.parametrize(
    ("system", "details"),
    [
        ("Darwin", {"machine": "arm64", "macos": "26.1"}),
        ("Linux", {"machine": "aarch64", "libc": ("glibc", "2.41")}),
        ("Windows", {"machine": "AMD64"}),
        ("Windows", {"machine": "ARM64", "build": "win-amd64"}),
    ],
)
def test_a_machine_that_has_wheels_installs(run_on, system, details):
    assert run_on(system, **details)[-1] == "-e ."


@pytest.mark.parametrize(
    ("version", "allowed"),
    [("3.10.9", False), ("3.11.0", True), ("3.14.1", False), ("3.14.2", True), ("3.15.0", False)],
)
def test_the_installer_and_pip_take_the_same_pythons(run_on, version, allowed):
    project = tomllib.loads((install.CHECKOUT / "pyproject.toml").read_text())["project"]
    assert (version in SpecifierSet(project["requires-python"])) == allowed
    python = tuple(map(int, version.split(".")))
    if allowed:
        assert run_on("Linux", python=python)
    else:
        with pytest.raises(SystemExit, match=r"Python 3\.11 to 3\.14"):
            run_on("Linux", python=python)


def test_an_old_python_can_read_the_installer():
    ast.parse((install.CHECKOUT / "install.py").read_text(), feature_version=(3, 6))
