"""Who a visitor is: the browser that holds a random cookie."""

import hashlib
import re
import secrets
from collections.abc import Mapping

import streamlit as st

COOKIE = "hmlc_visitor"


def new_token() -> str:
    """A value for the cookie that nobody can guess."""
    return secrets.token_hex(32)


def token_in(cookies: Mapping[str, str]) -> str | None:
    """The cookie's value, unless it is absent or not one of ours."""
    token = cookies.get(COOKIE)
    return token if isinstance(token, str) and re.fullmatch("[0-9a-f]{64}", token) else None


def folder_name(token: str) -> str:
    """A digest, so that seeing a folder's name does not give away the cookie."""
    return hashlib.sha256(token.encode()).hexdigest()[:32]


def visitor() -> str:
    """The name of this visitor's folder."""
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = folder_name(token_in(st.context.cookies) or new_token())
    return st.session_state["visitor"]
