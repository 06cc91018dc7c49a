"""A reverse proxy on loopback, which passes on every byte as it came."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def proxy(port):
    """Forward another port to this one until the block ends, and give that other's address."""

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as server:
                other_end = {self.request: server, server: self.request}
                while True:
                    for end in select.select(other_end, [], [])[0]:
                        if not (chunk := end.recv(65536)):
                            return
                        other_end[end].sendall(chunk)

    listener = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward)
    listener.daemon_threads = True
    threading.Thread(target=listener.serve_forever, args=[0.05], daemon=True).start()
    with listener:
        yield f"http://127.0.0.1:{listener.server_address[1]}"
        listener.shutdown()
