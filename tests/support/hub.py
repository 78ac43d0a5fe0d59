"""A model hub on this computer, with one pinned model."""

import os
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from axle_desktop.llm import catalogue
from axle_desktop.llm.manifest import Pin, pins
from tests.support.models import write_gguf


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        data = hub.files.get(self.path.rpartition("/")[2])
        if data is None:
            return self.send_error(403)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.ranges else 0
        hub.starts.append(start)
        self.send_response(206 if start else 200)
        if hub.announces:
            self.send_header("Content-Length", len(data) - start)
        self.send_header("Content-Type", hub.kind)
        self.end_headers()
        self.wfile.write(data[start : hub.breaks_at])

    def log_message(self, *arguments):
        pass


def secure(hub, folder):
    """Has the hub speak TLS, and returns its self-signed certificate."""
    certificate, key = folder / "hub.pem", folder / "hub.key"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1"
    files = ["-config", os.devnull, "-keyout", key.name, "-out", certificate.name]
    subprocess.run([*command.split(), *files], cwd=key.parent, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    accept = hub.get_request

    def get_request():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    hub.get_request = get_request
    return certificate


@pytest.fixture
def hub(tmp_path, monkeypatch, no_models):
    model = write_gguf(tmp_path / "little.gguf")
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.model, server.files = model, {model.path.name: model.path.read_bytes()}
    server.starts, server.ranges, server.breaks_at, server.kind = [], True, None, "application/octet-stream"
    server.announces = True
    pin = Pin(
        name="little", title="Little", note="", licence="", repository="a/b", revision="c", files=model.parts
    )
    monkeypatch.setattr(catalogue, "pins", lambda: pins() | {"little": pin})
    monkeypatch.setattr("axle_desktop.llm.transfer.CHUNK", 4096)
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
