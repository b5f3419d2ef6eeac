"""Each folder uses only those before it, and the front ends only the public headers."""

import ast
import re
from graphlib import TopologicalSorter

from program import ROOT

SOURCE = ROOT / "src"
LAYERS = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)


def test_no_folder_uses_a_later_one():
    assert sorted(LAYERS) == sorted(path.name for path in SOURCE.iterdir() if path.is_dir())
    for path in SOURCE.rglob("*.?pp"):
        own = path.relative_to(SOURCE).parts[0]
        allowed = [] if own in ("cli", "python") else LAYERS[: LAYERS.index(own) + 1]
        used = set(re.findall(r'#include "(\w+)/', path.read_text()))
        assert used <= {"pwinfer", *allowed}, path


def test_python_has_no_import_cycle():
    package = SOURCE / "python"
    imports = {}
    for path in package.rglob("*.py"):
        folder = path.relative_to(package).parent.parts
        imports[(*folder, path.stem) if path.stem != "__init__" else folder] = [
            (*folder[: len(folder) + 1 - node.level], *node.module.split("."))
            for node in ast.walk(ast.parse(path.read_text()))
            if isinstance(node, ast.ImportFrom) and node.level > 0 and node.module
        ]
    assert ("pwinfer", "figures") in imports["pwinfer", "studies"]
    TopologicalSorter(imports).prepare()
