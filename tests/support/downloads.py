"""A catalog with one entry, toy_FUN, whose files come from a server on loopback that can be told to fail."""

import hashlib
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

from hmlc_core.datasets import catalog
from tests.support.examples import CLUS_TREE

FILES = {
    "toy.train.arff": CLUS_TREE,
    "toy.test.arff": CLUS_TREE,
    "scheme": "# Version\n01 ENERGY\n01.02 use of light\n",
}
FAULTS = {
    "503": "answered 503 Service Unavailable, after 3 tries",
    "404": "answered 404 Not Found",
    "silence": "sent nothing for",
    "stall": "sent nothing for",
    "cut": "broke off",
    "changed": "wrong checksum",
}
"""Each way to fail, and what the message must say."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.faults.pop() if self.server.faults else ""
        content = FILES[self.path[1:]].encode()
        if fault.isdigit():
            self.send_error(int(fault))
        elif fault != "silence":
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"stall": content[:9], "cut": content[:9], "changed": content[::-1]}.get(fault, content))
        if fault in ("silence", "stall"):
            self.rfile.read(1)  # until the client gives up

    def log_message(self, *_):
        pass


@contextmanager
def toy_catalog(folder, monkeypatch):
    """Yields the server. Each request takes one of its ``faults``, if any are left."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.faults = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    files = [(name, len(text), hashlib.sha256(text.encode()).hexdigest()) for name, text in FILES.items()]
    entry = catalog.Entry("toy_FUN", "Toy", "tree", "Made up", f"http://127.0.0.1:{server.server_port}/", files[:2])
    monkeypatch.setattr(catalog, "FUNCAT_NAMES", replace(entry, name="funcat_names", files=files[2:]))
    monkeypatch.setattr(catalog, "STALL_SECONDS", 0.2)
    monkeypatch.setattr(catalog, "PAUSES", (0, 0))
    monkeypatch.setenv("HMLC_CACHE", str(folder / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HMLC_DATA", raising=False)
    with server, patch.dict(catalog.CATALOG, {"toy_FUN": entry}, clear=True):
        try:
            yield server
        finally:
            server.shutdown()
