"""Made-up data in the shapes that users bring. ``share`` keeps a part of the full size."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def texts(share: float = 1) -> pd.DataFrame:
    """100,000 texts of 40 words, with three of 1,000 tags each. A third of the words come from the tags."""
    rng = np.random.default_rng(0)
    n_rows = int(100_000 * share)
    tags = _skewed(rng, 1000, (n_rows, 3))
    telling = rng.integers(500, 50_000, (1000, 12))[tags[:, :, None], rng.integers(12, size=(n_rows, 3, 4))]
    words = rng.permuted(np.hstack([telling.reshape(n_rows, -1), _skewed(rng, 50_000, (n_rows, 28))]), axis=1)
    text = [" ".join(f"w{word}" for word in row) for row in words.tolist()]
    return pd.DataFrame({"id": [f"text-{row}" for row in range(n_rows)], "text": text, "tags": _paths(tags)})


def embeddings(share: float = 1) -> pd.DataFrame:
    """20,000 rows of 1,280 numbers, each a noisy sum of the vectors of its two tags out of 200."""
    rng = np.random.default_rng(0)
    n_rows = int(20_000 * share)
    tags = _skewed(rng, 200, (n_rows, 2))
    values = rng.normal(0, 0.12, (200, 1280))[tags].sum(axis=1) + rng.normal(size=(n_rows, 1280))
    table = pd.DataFrame(values.round(4), columns=[f"e{column}" for column in range(1280)])
    return pd.concat([table, pd.DataFrame({"tags": _paths(tags)})], axis=1)


def categories(share: float = 1) -> pd.DataFrame:
    """200,000 rows with a price and one of 50,000 sellers, who decides the first of two tags."""
    rng = np.random.default_rng(0)
    n_rows = int(200_000 * share)
    n_sellers = int(50_000 * share)
    sellers = rng.integers(n_sellers, size=n_rows)
    tags = np.column_stack([_skewed(rng, 100, (n_sellers,))[sellers], _skewed(rng, 100, (n_rows,))])
    price = (tags[:, 1] + rng.gamma(2, 5, n_rows)).round(2)
    return pd.DataFrame({"seller": [f"seller-{seller}" for seller in sellers], "price": price, "tags": _paths(tags)})


def taxonomy() -> pd.DataFrame:
    """The edges of a tree of 6,000 labels, in which each has six children until they run out."""
    children = range(6, 6000)
    return pd.DataFrame({"parent": [f"c{child // 6 - 1}" for child in children], "child": [f"c{c}" for c in children]})


def score_lines(share: float = 1) -> pd.DataFrame:
    """5 million lines that each give an item, a label of ``taxonomy`` and a score; 500 for each item."""
    rng = np.random.default_rng(0)
    n_items = int(10_000 * share)
    labels = np.concatenate([rng.choice(6000, 500, replace=False) for _ in range(n_items)])
    return pd.DataFrame(
        {
            "item": np.repeat([f"P{item:05}" for item in range(n_items)], 500),
            "term": np.array([f"c{label}" for label in range(6000)])[labels],
            "score": rng.uniform(0.001, 1, len(labels)).round(3),
        }
    )


def _skewed(rng: np.random.Generator, n: int, shape: tuple[int, ...]) -> NDArray[np.intp]:
    """Numbers below n, the low ones much commoner, as words and tags are."""
    weights = 1 / (np.arange(n) + 5)
    return rng.choice(n, shape, p=weights / weights.sum())


def _paths(tags: NDArray[np.intp]) -> list[str]:
    return ["; ".join(f"area{tag % 20}/topic{tag}" for tag in sorted(set(row))) for row in tags.tolist()]
