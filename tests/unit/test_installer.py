"""What install.py decides on other machines, with pip replaced."""

import platform
import shutil

import pytest

import install


@pytest.fixture
def run_on(monkeypatch):
    def run(system, programs=("g++",), machine="x86_64", reachable=True):
        calls = []

        def pip(*arguments, quiet=False):
            calls.append(" ".join(arguments))
            return reachable or install.CPU_TORCH not in calls[-1]

        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "machine", lambda: machine)
        monkeypatch.setattr(shutil, "which", lambda name: name in programs)
        monkeypatch.setattr(install.venv, "create", lambda *_, **__: None)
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
