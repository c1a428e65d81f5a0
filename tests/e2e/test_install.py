"""The product as users install it, run from outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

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


def install(source, tmp_path):
    """The command, and the folder of its code."""
    venv.create(target := tmp_path / "venv")
    scripts = target / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", shutil.which("python", path=scripts)]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", source(tmp_path)], check=True)
    # Borrows this environment's libraries, without its link to the checkout.
    (installed,) = target.glob("**/site-packages/stylekit")
    (installed.parent / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    return [Path(shutil.which("stylekit", path=scripts))], installed


def test_a_copy_from_git_has_the_sample(tmp_path, home):
    command, _ = install(git_url, tmp_path)
    assert "Sample\t2,0" in run("list", command=command, cwd=tmp_path).stdout


def test_an_installed_wheel_indexes_and_serves(tmp_path, home, folder, serve, page):
    command, installed = install(build_wheel, tmp_path)
    result = run("index", folder, command=command, cwd=tmp_path)
    assert "4 newly analysed" in result.stderr
    assert list(installed.glob("**/*.nbi")), "the installed code was the code that ran"

    server = serve(command=[*command, "app"])
    page.goto(f"{server.url}/mix?collection=Sample")
    expect(page.locator(".st-key-grid-mix img")).to_have_count(12)
    expect(page.locator("input[type=range][aria-label^=From]")).to_be_visible()
    assert not is_listening(server.port, "127.0.0.2")
