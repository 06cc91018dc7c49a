"""The person who started a server on their own computer. Their link gives any browser the cookie of their work."""

import secrets
from pathlib import Path

from hmlc_dashboard.visitor import identity, storage

LINK_TOKEN = secrets.token_hex(24)
"""The token in the printed link. It ends with this server, so a saved notebook or log gives nothing away."""

single_use_tokens: set[str] = set()
"""For links that start a browser, whose command line other users of the computer can read."""


def accepts(token: str) -> bool:
    """Whether the token is that of one of the owner's links. This uses up a token for a single use."""
    if token in single_use_tokens:
        single_use_tokens.remove(token)
        return True
    return secrets.compare_digest(token.encode(), LINK_TOKEN.encode())


def cookie() -> str | None:
    """The value of the owner's cookie. There is none on a host, or before a link was first opened."""
    try:
        return identity.token_in({identity.COOKIE: _key_file().read_text(errors="replace")})
    except OSError:
        return None


def sign_in(present: str) -> str:
    """The owner's cookie, for a browser that has another. That browser's work joins the owner's."""
    token = cookie()
    if token is None:
        with storage.writing(_key_file()) as file:
            Path(file.name).chmod(0o600)
            file.write(present.encode())
        return present
    take_over(storage.root() / identity.folder_name(present), storage.root() / identity.folder_name(token))
    return token


def take_over(source: Path, target: Path) -> None:
    """Move one browser's work to another's folder. A file that both have, such as the edits of one sample, stays."""
    for path in list(source.rglob("*")):
        moved = target / path.relative_to(source)
        if path.is_file() and not moved.exists():
            moved.parent.mkdir(parents=True, exist_ok=True)
            path.rename(moved)


def other_folders() -> set[Path]:
    """The folders in which other browsers, or cookies that were cleared, have data sets or edits."""
    files = [*storage.root().glob("*/*/data.hmlc"), *storage.root().glob("*/*/edits.json")]
    return {file.parents[1] for file in files if not (storage.folder(file.parent.name) / file.name).exists()}


def _key_file() -> Path:
    return storage.root() / "owner.key"
