"""What to call labels, so that no two read alike."""

from collections import Counter
from collections.abc import Sequence


def distinct_names(names: Sequence[str], codes: Sequence[str], limit: int | None = None) -> list[str]:
    """Each label's name as plain text, followed by its code wherever another label would read the same.

    Names longer than ``limit`` lose their middle, since long names that begin alike mostly differ at the end.

    >>> distinct_names(["binding", "transport", "transport"], ["GO:1", "GO:2", "GO:3"])
    ['binding', 'transport (GO:2)', 'transport (GO:3)']
    >>> distinct_names(["inorganic molecular entity transmembrane transporter activity"], ["GO:4"], 40)
    ['inorganic molecular entity… activity']
    """
    shown = [_abridged(name, limit) for name in names]
    repeats = Counter(shown)
    return [
        name if repeats[name] == 1 or name == code else f"{name} ({code})"
        for name, code in zip(shown, codes, strict=True)
    ]


def _abridged(name: str, limit: int | None) -> str:
    whole = " ".join(name.split())
    if limit is None or len(whole) <= limit:
        return whole
    # Both cuts fall between words, where there is a space to cut at.
    end = whole[-max(1, limit // 3) :].split(" ", 1)[-1]
    start = whole[: limit - len(end) - 2].rsplit(" ", 1)[0]
    return f"{start}… {end}"
