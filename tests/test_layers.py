"""import-linter reads only Python, so this holds the Cython files to the same layers."""

import re
import tomllib
from graphlib import TopologicalSorter

from support import ROOT

CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"][
    "contracts"
]
DEPTHS = {
    name: depth for depth, layer in enumerate(CONTRACTS[0]["layers"]) for name in layer.split(" | ")
}
IMPORT = re.compile(r"^from ((?:bw|tablegen)[\w.]*) c?import", re.MULTILINE)


def imports_by_module():
    found = {}
    for path in (*ROOT.glob("bw/**/*.p*"), *ROOT.glob("tablegen/**/*.p*")):
        if path.suffix in (".py", ".pyx", ".pxd", ".pxi"):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            found.setdefault(module, set()).update(IMPORT.findall(path.read_text()))
    return found


def depth_of(module):
    """The few modules at the top of `tablegen`, such as its errors, lie below every folder."""
    return DEPTHS.get(".".join(module.split(".")[:2]), len(DEPTHS))


def test_the_kernels_import_only_from_below_and_in_no_circle():
    imports = imports_by_module()
    kernels = [module for module in imports if re.search(r"\._[a-z]", module)]
    assert "tablegen.index._index" in imports["tablegen.query._probe"]
    upwards = [
        (kernel, module)
        for kernel in kernels
        for module in imports[kernel]
        if depth_of(module) < depth_of(kernel)
    ]
    assert upwards == []
    TopologicalSorter(imports).prepare()  # raises if there is a circle
