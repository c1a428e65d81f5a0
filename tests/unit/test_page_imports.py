"""Pages are written against the public interface and `stylekit.ui`."""

import ast
import re
from pathlib import Path

import pytest

import stylekit

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
DOCUMENTED = set(re.findall(r"^from (stylekit\.\S+) import", MANUAL, re.MULTILINE))


def imports_of(source):
    """Yield (module, name) for each import, with "" as the name of a plain `import module`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.module, alias.name) for alias in node.names)


def is_inner(module, name):
    if module == "stylekit":
        return name not in ("", "ui", *stylekit.__all__)
    if not module.startswith("stylekit.") or module.split(".")[1] == "ui":
        return False
    is_submodule = ROOT.joinpath(*module.split("."), f"{name}.py").exists()
    return (f"{module}.{name}" if is_submodule else module) not in DOCUMENTED


@pytest.mark.parametrize(
    "page", [ROOT / "app.py", *sorted(ROOT.glob("pages/*.py"))], ids=lambda page: page.name
)
def test_a_page_imports_no_inner_module(page):
    imports = imports_of(page.read_text(encoding="utf-8"))
    assert [(module, name) for module, name in imports if is_inner(module, name)] == []


def test_every_exported_name_is_there():
    assert [getattr(stylekit, name).__name__ for name in stylekit.__all__] == stylekit.__all__
