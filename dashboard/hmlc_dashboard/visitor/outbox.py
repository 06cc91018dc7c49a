"""Files that were made for a download, until the browser fetches them a moment later."""

import mimetypes
import secrets
import time
from dataclasses import dataclass
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

from hmlc_dashboard.visitor import identity

__all__ = ["ROUTE", "offer", "remove_unfetched", "send"]

ROUTE = "download/{token}"
_WAIT_SECONDS = 120


@dataclass(frozen=True)
class _File:
    name: str
    content: bytes | str
    cookie: str | None
    made: float


_WAITING: dict[str, _File] = {}


def offer(name: str, content: bytes | str, cookie: str | None) -> str:
    """The relative address at which the browser with that cookie can fetch a file, once."""
    token = secrets.token_urlsafe(24)
    _WAITING[token] = _File(name, content, cookie, time.monotonic())
    return ROUTE.format(token=token)


def send(request: Request) -> Response:
    """Answer a request for such an address."""
    token = request.path_params["token"]
    file = _WAITING.get(token)
    if file is None or file.cookie != identity.token_in(request.cookies):
        return Response(status_code=204)
    _WAITING.pop(token, None)
    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(file.name, safe='')}",
        "Cache-Control": "no-store",
    }
    return Response(
        file.content, headers=headers, media_type=mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    )


def remove_unfetched() -> None:
    """Drop the files that no browser came for."""
    for token, file in list(_WAITING.items()):
        if time.monotonic() - file.made > _WAIT_SECONDS:
            _WAITING.pop(token, None)
