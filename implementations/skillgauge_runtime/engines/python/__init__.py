"""The pure-Python engine: pywasm, with a validator before it and a translator to Python beside it."""

from skillgauge_runtime.engines.python.module import compile_module, validate_module

__all__ = ["compile_module", "validate_module"]
