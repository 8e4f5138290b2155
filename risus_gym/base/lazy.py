"""A package's public names, imported on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_getattr(package: str, homes: dict[str, tuple[str, ...]]) -> Callable[[str], Any]:
    """Return a `__getattr__` for a package, given the names that each module has for it."""

    def getattr_of_package(name: str) -> Any:
        for module, names in homes.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return getattr_of_package
