import pytest

from skillgauge.data import FIXTURES
from skillgauge.suite.plan import make_plan
from skillgauge_runtime.errors import InputError

URL = "http://127.0.0.1:{port}/mcp?origin={origin}"


def target(**options):
    [only] = make_plan(options).targets.values()
    return only


def test_no_target_means_both_backends_over_both_transports():
    assert list(make_plan({}).targets) == ["wasmtime-stdio", "wasmtime-http", "python-stdio", "python-http"]


@pytest.mark.parametrize(
    ("options", "claims"),
    [
        ({"stdio": "server"}, ("mcp",)),
        ({"stdio": "server {origin}"}, ("mcp", "skills")),
        ({"stdio": "server {origin} {mode}"}, ("mcp", "skills", "attestations")),
        ({"stdio": "server {origin} {sigstore_root}"}, ("mcp", "skills", "attestations", "sigstore")),
        ({"stdio": "server", "profile": ["wasm"]}, ("mcp", "wasm")),
        ({"launch": "server {port}", "url": URL}, ("mcp", "skills")),
    ],
)
def test_claims_come_from_the_user(options, claims):
    assert target(**options).claims == claims


def test_a_command_is_split_before_it_is_filled_in():
    server = target(launch="""run '{"a": 1}' --to={origin} ${HOME} {port}""", url=URL)
    endpoint = server.endpoint("advisory", {"origin": "x y; {port}", "port": "1"})
    assert endpoint.command == ("run", '{"a": 1}', "--to=x y; {port}", "${HOME}", "1")
    assert endpoint.url == "http://127.0.0.1:1/mcp?origin=x%20y%3B%20%7Bport%7D"


def test_a_variant_replaces_the_command_for_its_mode():
    gateway = target(target=[str(FIXTURES / "targets/bundled-gateway.toml")])
    assert gateway.endpoint("enforcing", {}).command[-2:] == ("--attestations", "enforcing")
    assert "--attestations" not in gateway.endpoint("advisory", {}).command


def test_a_file_saved_on_windows_is_read_and_options_add_to_it(tmp_path):
    (tmp_path / "t.toml").write_bytes(b'\xef\xbb\xbfstdio = "server"\r\nprofiles = ["wasm"] \r\n')
    server = target(target=["t.toml"], profile=["command"], timeout=3.0)
    assert (server.name, server.claims, server.timeout) == ("t", ("mcp", "wasm", "command"), 3)
    assert server.cwd == str(tmp_path.resolve())


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('stido = "server"', "stido"),
        ('stdio = "server"\n[limits]\nsecs = 1', "secs"),
        ('stdio = "server"\nprofiles = ["skils"]', "skils"),
        ('stdio = "server {orgin}"', "orgin"),
        ('stdio = "server \'"', "split"),
        ('launch = "server"', "url"),
        ('stdio = "server"\nverdict_pattern = "("', "verdict_pattern"),
        ('stdio = "server {env:SKILLGAUGE_UNSET}"', "SKILLGAUGE_UNSET"),
        ("stdio = server", "line 1"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(tmp_path, text, named):
    (tmp_path / "t.toml").write_text(text)
    with pytest.raises(InputError, match=rf"t\.toml.*{named}"):
        target(target=["t.toml"])


def test_an_unknown_id_is_refused_with_a_guess():
    with pytest.raises(InputError, match=r"Did you mean integrity\.mismatch\?"):
        make_plan({"only": ["integrity.mismach"]})
