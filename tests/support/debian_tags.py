"""Debian's packages and their tags: real, noisy, hierarchical text data, read from apt's package lists."""

import email
import re
import subprocess
from functools import cache

import numpy as np
import pandas as pd


@cache
def debian_tags() -> pd.DataFrame:
    """The first tagged package of each source package, with a quarter of them as test rows.

    The text is the short description, the name and the dependencies. Tags look like ``devel::lang:perl``.
    """
    listing = subprocess.run(["apt-cache", "dumpavail"], capture_output=True, text=True, check=True).stdout
    packages = {}
    for paragraph in listing.split("\n\n"):
        if "\nTag:" in paragraph:
            fields = email.message_from_string(paragraph)
            name = fields["Package"]
            dependencies = re.sub(r"\(.*?\)|[,|]", " ", fields.get("Depends", "")).split()
            text = " ".join([fields["Description"].splitlines()[0], name, *dependencies])
            tags = ", ".join(tag.strip() for tag in fields["Tag"].split(","))
            packages.setdefault(fields.get("Source", name).split()[0], (name, text, tags))
    table = pd.DataFrame(sorted(packages.values()), columns=["package", "text", "tags"])
    is_test = np.random.default_rng(0).permutation(len(table)) < len(table) // 4
    return table.assign(split=np.where(is_test, "test", "train"))
