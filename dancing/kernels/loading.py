"""Loading compiled modules on demand, and keeping the time that takes off the clock."""

import importlib
import time
from types import ModuleType

_loaded: dict[str, ModuleType] = {}
_loading_seconds = 0.0


def clock() -> float:
    """Wall time in seconds, standing still while kernels are loaded or compiled."""
    return time.perf_counter() - _loading_seconds


def is_loaded(name: str) -> bool:
    return name in _loaded


def load(name: str) -> ModuleType:
    """Import a compiled module of this package, and have its `warm_up()` call every entry."""
    global _loading_seconds
    if name not in _loaded:
        began = time.perf_counter()
        module = importlib.import_module(f"dancing.kernels.{name}")
        module.warm_up()
        _loaded[name] = module
        _loading_seconds += time.perf_counter() - began
    return _loaded[name]
