"""The statistics and the findings, against the few lines of pandas and SciPy that one would write instead."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse, stats
from threadpoolctl import threadpool_limits

import hmlc_core as hc
from benchmarks.timing import Result, seconds
from tests.support.driving import chromium, serve, settle


def run() -> Iterator[Result]:
    """CPU time in the library on a small, a wide and a large set, then the page in a browser."""
    for name in ("medical", "eisen_GO", "delicious"):
        data = hc.load(name)
        for work, ours, against, theirs in (
            ("describe", hc.describe, "five of its measures with pandas", _describe_by_hand),
            ("diagnose", hc.diagnose, "four of its checks with pandas and SciPy", _diagnose_by_hand),
        ):
            with threadpool_limits(1):
                times = [seconds(partial(job, data), 3, time.process_time) for job in (ours, theirs)]
            yield Result(f"{work} on {name}", times[0], against, times[1], "CPU s")
    yield _page()


def _describe_by_hand(data: hc.Dataset) -> tuple[float, ...]:
    labels = pd.DataFrame(data.Y.toarray())
    ratios = labels.sum().max() / labels.sum()
    held = (labels * ratios).where(labels)
    scumble = 1 - np.exp(np.log(held).mean(axis=1)) / held.mean(axis=1)
    return len(labels.drop_duplicates()), labels.sum(axis=1).mean(), ratios.mean(), ratios.std(), scumble.mean()


def _diagnose_by_hand(data: hc.Dataset) -> tuple[object, ...]:
    """Duplicate rows, implied labels, feature drift, and each feature's correlation with each label."""
    X = np.nan_to_num(data.X.toarray() if sparse.issparse(data.X) else data.X)
    Y = data.Y.toarray().astype(np.float32)
    shared = Y.T @ Y
    return (
        pd.DataFrame(X).duplicated(keep=False),
        np.argwhere(shared == shared.diagonal()),
        stats.ks_2samp(X[data.train_rows], X[data.test_rows], method="asymp"),
        (X - X.mean(axis=0)).T @ Y / (np.outer(X.std(axis=0), Y.std(axis=0)) * len(X) + 1e-12),
    )


def _page() -> Result:
    """A visitor's first look at each of two tabs, on a server that has drawn the page for other data."""
    with serve() as server, chromium() as browser:
        page = browser.new_page()

        def visit(query: str) -> None:
            page.goto(f"{server.url}/diagnostics?{query}")
            settle(page)

        visit("data=human_EC")
        visit("data=eisen_GO&tab=Statistics")
        plain = seconds(partial(visit, "data=eisen_GO&tab=Statistics"), 1)
        first = seconds(partial(visit, "data=eisen_GO"), 1)
    return Result("Opening eisen_GO's findings and suggestions, uncached", first, "opening a cached table", plain)
