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


def visitor() -> str:
    """This visitor's name. It is a digest, so that seeing a folder's name does not give away the cookie."""
    if "visitor" not in st.session_state:
        token = token_in(st.context.cookies) or new_token()
        st.session_state["visitor"] = hashlib.sha256(token.encode()).hexdigest()[:32]
    return st.session_state["visitor"]
