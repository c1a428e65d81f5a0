"""A name means one thing in the package, and the docs name files that are there."""

import ast
import re
from collections import Counter

from tests.support import CHECKOUT


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_bytes()) for path in CHECKOUT.glob("stylekit/**/*.py"))
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def test_the_docs_name_no_module_that_is_gone():
    docs = " ".join(path.read_text(encoding="utf-8") for path in CHECKOUT.glob("docs/*.md"))
    paths = set(re.findall(r"`(\w+/[\w/]+\.py)`", docs))
    assert paths
    roots = CHECKOUT, CHECKOUT / "stylekit"
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
