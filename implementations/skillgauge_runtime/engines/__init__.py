"""The two Wasm engines, behind one small interface."""
