"""Exact values and perfect play for Black & White, Teeko, Morris and their kin.

The names in `__init__.pyi` are the public interface; everything in the submodules may change.
Each is imported at its first use, because NumPy alone takes longer than a whole probe.
"""

from importlib import import_module

# Importing `pathlib` or `ast` for this would delay the command's answer to Ctrl-C.
with open(f"{__path__[0]}/__init__.pyi", encoding="utf-8") as _stub:  # noqa: PTH123
    _IMPORTS = [line.split() for line in _stub if line.startswith("from ")]
_HOMES = {name: home for _from, home, _import, name, *_ in _IMPORTS}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'bw' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_HOMES[name]), name))
