import base64
import json

import pytest

from skillgauge.client.errors import ServerFault
from skillgauge.client.server import Endpoint, Server
from tests.client.servers import tiny, web

SECRET = 'open/"sesame'


@pytest.mark.parametrize(
    "fields",
    [
        {"headers": {"X-Anything": SECRET}},
        {"headers": {"Authorization": f"Bearer {SECRET}"}},
        {"headers": {"Authorization": "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()}},
        {"url": "http://me:open%2F%22sesame@localhost/"},
        {"url": "http://localhost/?a=1&api_key=open%2F%22sesame"},
        {"env": {"GITHUB_TOKEN": SECRET}},
        {"env": {"DATABASE": "postgres://me:open%2F%22sesame@localhost/db"}},
        {"command": ("server", "--api-key", SECRET)},
        {"command": ("server", f"--password={SECRET}")},
    ],
)
def test_a_secret_is_masked_in_each_spelling(fields):
    echoes = [f"got {SECRET}.", json.dumps(json.dumps(SECRET)), r"open\/\"sesame", "?k=open%2F%22sesame"]
    masked = Endpoint(**fields).redactor().value({"echoes": echoes, "count": 4})
    assert "sesame" not in str(masked)
    assert (masked["echoes"][0], masked["count"]) == ("got [redacted].", 4)


def test_ordinary_values_are_left_alone():
    env = {"MAX_TOKENS": "32000", "USE_AUTH": "true", "KEYBOARD": "tools", "PASSWORD": "cat"}
    redactor = Endpoint(headers={"X-Tenant": "1"}, env=env).redactor()
    assert redactor.text("1 true tools -32000 catalog cat") == "1 true tools -32000 catalog [redacted]"


def test_an_inherited_secret_is_masked_in_the_log(monkeypatch):
    monkeypatch.setenv("API_TOKEN", SECRET)
    with tiny() as server:
        server.open()
        assert server.stderr().endswith(" [redacted]\n")
        assert "sesame" not in server.log()


@pytest.mark.parametrize("padding", [0, 285, 3985])
def test_credentials_are_sent_but_never_shown(padding):
    def echo(request):
        request.start(kind="text/plain")
        request.wfile.write(
            f"{'.' * padding}{request.headers['X-Key']} {request.headers} {request.path}".encode()
        )

    with web(echo) as (url, seen):
        url = url.replace("//", "//me:hunter22@") + "?token=swordfish"
        with Server(Endpoint(url=url, headers={"X-Key": "sesame-" * 5}), 20) as server:
            with pytest.raises(ServerFault) as fault:
                server.open()
            shown = str([fault.value, server.transcript, server.violations])
    basic = base64.b64encode(b"me:hunter22").decode()
    assert (seen[0].headers["Authorization"], seen[0].path) == (f"Basic {basic}", "/mcp?token=swordfish")
    assert "[redacted]" in shown
    assert not [secret for secret in ("sesame", "hunter22", "swordfish", basic) if secret in shown]
