"""A small table of texts and tags, in which a few words give each tag away."""

import numpy as np
import pandas as pd

TOPICS = {
    "animal/cat": ["purrs", "whiskers", "kitten"],
    "animal/dog": ["barks", "leash", "puppy"],
    "plant/tree": ["trunk", "acorn", "branches"],
    "plant/flower": ["petals", "bloom", "pollen"],
}
NEW = pd.DataFrame({"id": ["n1", "n2"], "text": ["the kitten purrs all day", "an acorn fell from the branches"]})
LEAVES = {"n1": "animal/cat", "n2": "plant/tree"}


def tagged_texts(n_rows=160):
    rng, rows = np.random.default_rng(0), []
    for row in range(n_rows):
        tag = list(TOPICS)[row % len(TOPICS)]
        words = [*rng.choice(TOPICS[tag], 2, replace=False), *(f"filler{k}" for k in rng.integers(300, size=7))]
        rows.append((f"note-{row}", " ".join(rng.permutation(words)), tag))
    return pd.DataFrame(rows, columns=["id", "text", "tags"])
