"""The data that is installed with the product."""

import gzip
import json
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def go_names() -> dict[str, str]:
    """The name of every GO term up to the release of 2022-07-01, obsolete and merged ones included.

    Examples
    --------
    >>> go_names()["GO:0003674"]
    'molecular_function'
    """
    return read_shipped("go_names")


@cache
def evidence_codes() -> dict[str, str]:
    """The GO evidence code of each term of the Evidence and Conclusion Ontology that has one."""
    return read_shipped("evidence_codes")


def read_shipped(name: str) -> Any:
    """The content of one of the compressed JSON files in hmlc_samples."""
    return json.loads(gzip.decompress((files("hmlc_samples") / f"{name}.json.gz").read_bytes()))
