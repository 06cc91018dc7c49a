"""Labels that are paths, such as a/b or a > b, whose prefixes make a tree."""

import re
from collections import Counter
from collections.abc import Collection

__all__ = ["NUMBERED_PATH", "PATH_SEPARATORS", "find_path_separator", "path_steps", "respelt"]

NUMBERED_PATH = re.compile(r"(\d+) - (\S.*)")
PATH_SEPARATORS = (" > ", " -> ", "->", ">", "::", "--", " / ", "/", "\\", " → ", " » ", " \u203a ")


def find_path_separator(labels: Collection[str], separators: Collection[str] = PATH_SEPARATORS) -> str:
    """What stands between the steps, if most labels share a first step with another; otherwise "".

    >>> find_path_separator(["billing/refund", "billing/invoice", "login"]), find_path_separator(["TCP/IP", "I/O"])
    ('/', '')
    """
    for separator in separators:
        paths = [label for label in labels if separator in label and "://" not in label]
        if not paths:
            continue
        tops = Counter(path_steps(label, separator)[0] for label in labels)
        shared = sum(count for count in tops.values() if count > 1)
        # Nobody writes these inside a name, so they need no shared step.
        is_plain_path = separator in (" > ", " -> ", "::") and 2 * len(paths) > len(labels)
        if 2 * shared >= len(labels) or is_plain_path:
            return separator
    return ""


def path_steps(path: str, separator: str) -> list[str]:
    """The steps of a path, whatever the spaces around its separators."""
    sign = separator.strip() or separator
    return [step for step in map(str.strip, path.split(sign)) if step] or [path]


def respelt(path: str, separator: str) -> str:
    """A path with exactly the separator between its steps. One at its start stays."""
    start = separator if path.startswith(separator) else ""
    return start + separator.join(path_steps(path, separator))
