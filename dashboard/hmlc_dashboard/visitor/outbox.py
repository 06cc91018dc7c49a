"""Files that were made for a download, until the browser fetches them a moment later."""

import secrets
import time
from mimetypes import guess_type
from urllib.parse import quote

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response

from hmlc_dashboard.visitor.identity import token_in

_WAIT_SECONDS = 120
# By the token in the address and the browser's cookie, with the time at which each was made.
_WAITING: dict[tuple[str, str | None], tuple[Response, float]] = {}


def offer(name: str, content: bytes | str) -> str:
    """The relative address at which this browser can fetch a file, once."""
    token = secrets.token_urlsafe(24)
    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}",
        "Cache-Control": "no-store",
    }
    response = Response(content, headers=headers, media_type=guess_type(name)[0] or "application/octet-stream")
    _WAITING[token, token_in(st.context.cookies)] = response, time.monotonic()
    return f"download/{token}"


def send(request: Request) -> Response:
    """Answer a request for such an address."""
    found = _WAITING.pop((request.path_params["token"], token_in(request.cookies)), None)
    return found[0] if found else Response(status_code=204)


def remove_unfetched() -> None:
    """Drop the files that no browser came for."""
    for key, (_, made) in list(_WAITING.items()):
        if time.monotonic() - made > _WAIT_SECONDS:
            _WAITING.pop(key, None)
