import asyncio
from concurrent.futures import ThreadPoolExecutor
from http.cookies import SimpleCookie

import pytest
from starlette.responses import PlainTextResponse

from hmlc_dashboard.cli.gate import LOOPBACK, Gate
from hmlc_dashboard.visitor.identity import COOKIE

PROXIED = [*LOOPBACK, "class.example"]


def ask(hosts, kind="http", **headers):
    """The first message of the answer to a request that never touches a socket."""
    sent = []

    async def send(message):
        sent.append(message)

    pairs = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": kind, "scheme": "http", "path": "/", "headers": [*pairs, (b"accept", b"text/html")]}
    # In a thread, because after the browser tests this one runs Playwright's event loop.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, Gate(PlainTextResponse("in"), hosts, "/hmlc")(scope, None, send)).result()
    return sent[0]


@pytest.mark.parametrize(
    ("hosts", "host", "origin", "let_in"),
    [
        (LOOPBACK, "localhost:8501", "http://localhost:8501", True),
        (LOOPBACK, "[::1]:8501", "http://[::1]:8501", True),
        (LOOPBACK, "other.example:8501", "http://other.example:8501", False),
        (LOOPBACK, "localhost:8501", "http://localhost:3000", False),
        (LOOPBACK, "localhost:8501", "null", False),
        (LOOPBACK, "[", "http://localhost:8501", False),
        (PROXIED, "127.0.0.1:8501", "https://class.example", True),
        (PROXIED, "class.example", "http://class.example:8080", True),
        (PROXIED, "class.example", "https://other.example", False),
        ([], "room-12:8501", "http://room-12:8501", True),
        ([], "room-12:8501", "http://other.example", False),
    ],
)
def test_only_the_servers_own_pages_get_in(hosts, host, origin, let_in):
    assert ask(hosts, host=host, origin=origin)["status"] == (200 if let_in else 403)
    assert (ask(hosts, "websocket", host=host, origin=origin)["type"] != "websocket.close") == let_in


def test_the_cookie_is_random_hidden_from_scripts_and_renewed():
    def cookie(**headers):
        return SimpleCookie(dict(ask(LOOPBACK, host="localhost", **headers)["headers"])[b"set-cookie"].decode())[COOKIE]

    first = cookie()
    assert (len(first.value), first["httponly"], first["path"], first["secure"]) == (64, True, "/hmlc", "")
    assert cookie().value != first.value == cookie(cookie=f"{COOKIE}={first.value}").value
    assert cookie(cookie=f"{COOKIE}=1234").value != "1234"
    assert cookie(x_forwarded_proto="https")["secure"]
