"""The product as users install it, run from outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.server import is_listening
from tests.support import CHECKOUT, require, run


def build_wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT], check=True
    )
    return next(folder.glob("*.whl"))


def git_url(folder):
    require(shutil.which("git") and (CHECKOUT / ".git").exists(), "this is not a git checkout")
    return f"git+{CHECKOUT.resolve().as_uri()}"


@pytest.mark.parametrize("source", [build_wheel, git_url])
def test_an_installed_copy_indexes_and_serves(source, tmp_path, home, folder, serve, page):
    venv.create(target := tmp_path / "venv")
    scripts = target / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", shutil.which("python", path=scripts)]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", source(tmp_path)], check=True)
    # Borrows this environment's libraries, without its link to the checkout.
    (installed,) = target.glob("**/site-packages/stylekit")
    (installed.parent / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    command = [Path(shutil.which("stylekit", path=scripts))]

    result = run("index", folder, command=command, cwd=tmp_path)
    assert "4 newly analysed" in result.stderr
    assert list(installed.glob("**/*.nbi")), "the installed code was the code that ran"

    server = serve(command=[*command, "app"])
    page.goto(f"{server.url}/mix?collection=Sample")
    expect(page.locator(".st-key-grid-mix img")).to_have_count(12)
    expect(page.locator("input[type=range][aria-label^=From]")).to_be_visible()
    assert not is_listening(server.port, "127.0.0.2")
