"""What import-linter cannot check: private names stay in their folders, and only what is imported is declared."""

import ast
import re
import sys
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions

from processes import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PACKAGES = [ROOT / folder for folder in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
NODES = [
    (".".join(path.parent.relative_to(package.parent).parts), path, node)
    for package in PACKAGES
    for path in package.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_bytes()))
]


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_no_private_name_is_imported_from_another_folder():
    crossing = [
        f"{path}: {name.name}"
        for folder, path, node in NODES
        if isinstance(node, ast.ImportFrom) and folder not in (node.module, node.module.rpartition(".")[0])
        for name in node.names
        if is_private(name.name)
    ]
    assert crossing == []


def test_no_private_attribute_is_read_from_another_folder():
    """An attribute that no folder defines is a library's."""
    homes = defaultdict(set)
    for folder, _, node in NODES:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            homes[node.name].add(folder)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            homes[node.id].add(folder)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
            homes[node.attr].add(folder)
    crossing = [
        f"{path}:{node.lineno}: {node.attr}"
        for folder, path, node in NODES
        if isinstance(node, ast.Attribute) and is_private(node.attr) and folder not in (homes[node.attr] or {folder})
    ]
    assert crossing == []


def test_the_libraries_that_are_declared_are_those_that_are_imported():
    modules = {node.module for _, _, node in NODES if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for _, _, node in NODES if isinstance(node, ast.Import) for name in node.names}
    tops = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {p.name for p in PACKAGES}
    homes = packages_distributions()
    imported = {homes.get(top, [top])[0].lower().replace("_", "-") for top in tops}

    def names(requirements):
        return {re.match(r"[\w-]+", each)[0] for each in requirements}

    required, extras = names(PROJECT["project"]["dependencies"]), PROJECT["project"]["optional-dependencies"]
    assert required <= imported <= required.union(*map(names, extras.values()))
