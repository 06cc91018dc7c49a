"""One data set with nearly every fault, and markup in all its names."""

import numpy as np

import hmlc_core as hc

HOSTILE = "<img src=http://localhost.invalid/a> ![i](http://localhost.invalid/b) **b** $x$ :red[r] </script>"


def faulty_data():
    rng, n = np.random.default_rng(0), 900
    test = np.arange(n) >= 600
    a, b = rng.random((2, n)) < 0.4
    child = a & (rng.random(n) < 0.5)
    columns = {
        "a": a & (np.arange(n) % 50 > 0),
        "child": child,
        "grandchild": child & (rng.random(n) < 0.5),
        "b": b,
        "twin": b,
        "inside": b & (rng.random(n) < 0.3),
        "drifting": rng.random(n) < np.where(test, 0.6, 0.1),
        "rare": np.arange(n) < 2,
        "late": np.arange(n) >= 860,
        "never": np.zeros(n),
    }
    features = {
        "serial": np.arange(n),
        "fixed": np.ones(n),
        "gappy": np.where(rng.random(n) < 0.7, np.nan, rng.normal(size=n)),
        "shifted": rng.normal(size=n) + test,
        "leak": b + rng.normal(size=n) / 10,
        "noise": rng.normal(size=n),
    }
    X = np.column_stack(list(features.values()))
    X[600:612, 1:] = X[:12, 1:]
    labels = list(columns)
    return hc.Dataset(
        Y=np.column_stack(list(columns.values())),
        labels=labels,
        names=[f"{label} {HOSTILE}" for label in labels],
        hierarchy=hc.Hierarchy(labels, [(0, 1), (1, 2), (0, 2)]),
        X=X,
        feature_names=[f"{name} {HOSTILE}" for name in features],
        row_names=[f"{row} {HOSTILE}" for row in range(n)],
        split=np.where(test, "test", "train"),
        name=HOSTILE,
        credit=HOSTILE,
        notes=[HOSTILE],
    )
