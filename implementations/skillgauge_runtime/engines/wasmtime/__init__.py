"""The wasmtime engine."""

from skillgauge_runtime.engines.wasmtime.module import compile_module, validate_module

__all__ = ["compile_module", "validate_module"]
