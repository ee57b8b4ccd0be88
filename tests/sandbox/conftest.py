import functools

import pytest

from skillgauge_runtime.engines.interface import BACKENDS
from skillgauge_runtime.limits import MB, Limits
from skillgauge_runtime.sandbox import Sandbox


@functools.cache
def _sandbox(backend, fixed=False, **limits):
    # Seconds are generous so that a busy machine cannot change which limit a test meets.
    usual = {"gas": 100_000, "memory_bytes": 8 * MB, "run_seconds": 120}
    return Sandbox(backend, Limits(**usual | limits), fixed=fixed)


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def sandbox(backend):
    return functools.partial(_sandbox, backend)


@pytest.fixture
def load(sandbox):
    """Load an artifact whose async handler has this body."""

    def load(body, *, before="", schema="{}", **options):
        source = (
            f"{before}\nregisterTool({{name: 't', inputSchema: {schema}, async handler(args) {{ {body} }} }})"
        )
        return sandbox(**options).load(source.encode())

    return load


@pytest.fixture
def call(load):
    def call(body, arguments=None, fetch=None, **options):
        return load(body, **options).call(arguments or {}, {"fetchOrigin": fetch} if fetch else {}).value

    return call
