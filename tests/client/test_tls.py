"""HTTPS, with a certificate that only the test trusts."""

import ipaddress
import json
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from skillgauge.client import web
from skillgauge.client.errors import CannotStart
from skillgauge.client.server import Endpoint, Server


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200 if "id" in message else 202)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        if "id" in message:
            result = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "safe"}}
            self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}).encode())


@pytest.fixture
def endpoint(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    (tmp_path / "both.pem").write_bytes(
        draft.add_extension(address, critical=False).sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "both.pem")
    web._tls.cache_clear()
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Endpoint(url=f"https://127.0.0.1:{server.server_port}/mcp")
        server.shutdown()
    web._tls.cache_clear()


def test_a_private_authority_is_trusted_through_the_environment(endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "both.pem"))
    with Server(endpoint, 10) as server:
        assert server.open().server_info == {"name": "safe"}


def test_an_unknown_certificate_is_refused(endpoint):
    with Server(endpoint, 10) as server, pytest.raises(CannotStart, match="certificate verify failed"):
        server.open()
