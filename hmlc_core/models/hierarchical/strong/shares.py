"""A smaller fit on three quarters of the training rows, which sets the kernel's penalty and each member's share."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse

from hmlc_core.models.descent import linear_scores
from hmlc_core.models.hierarchical.strong.features import LearnedFeatures
from hmlc_core.models.hierarchical.strong.kernel import similarity
from hmlc_core.models.hierarchical.strong.neighbours import NearNeighbours
from hmlc_core.models.hierarchical.strong.network import AUGMENTATIONS, Network
from hmlc_core.models.projection import LabelProjection
from hmlc_core.models.ridge import ridge_solver
from hmlc_core.models.validation import Folds, HeldOutScores, sample_rows
from hmlc_core.progress import Progress, silent, within
from hmlc_core.stratify import stratified_folds

__all__ = ["validate_members"]

PENALTIES = (0.125, 0.25, 0.5, 1, 2, 4, 8, 16)
USUAL_SHARES = {"networks": 0.6, "kernel": 0.4, "ridge": 0.0, "neighbours": 0.3}
USUAL_WITHOUT_ROWS = {"networks": 1.0, "ridge": 0.0}
TRUST_IN_USUAL = 3
FEWEST_ROWS = 20
MOST_ROWS = 4000
N_TREES = 64


class Validated(NamedTuple):
    """The kernel's penalty, each member's share, and the blend's scores for the held-out quarter."""

    penalty: float
    shares: dict[str, float]
    held_out: HeldOutScores | None


def validate_members(
    X: Any,
    Y: sparse.csr_matrix,
    folds: Folds,
    guide: LabelProjection,
    columns: NDArray,
    keep_rows: bool,
    progress: Progress,
) -> Validated:
    """Find the penalty and the shares that best predict ``guide``'s coordinates of a held-out quarter.

    Leave-one-out formulas would not do: the kernel's trees have seen every row's labels.
    """
    usual = USUAL_SHARES if keep_rows else USUAL_WITHOUT_ROWS
    penalty = 1.0
    rows = sample_rows(X.shape[0], MOST_ROWS, folds.seed)
    is_held = stratified_folds(Y[rows], [3, 1], groups=folds.groups[rows], seed=folds.seed) == 1
    held = rows[is_held]
    train = rows[~is_held]
    if len(rows) < FEWEST_ROWS or not 0 < len(held) < len(train):
        return Validated(penalty, usual, None)
    Z = guide.transform(Y)
    features = LearnedFeatures(X[train], Z[train], N_TREES, folds.seed, within(progress, 0, 0.3))
    inputs = features.network_inputs(X[train])
    truth = Y[train][:, columns].toarray()
    network = Network(inputs, truth, features.noise, AUGMENTATIONS[0], folds.seed, within(progress, 0.3, 0.7))
    probabilities = network.predict(features.network_inputs(X[held]))
    members = {
        "networks": (probabilities - guide.mean_[columns]) @ guide.encoder_[columns],
        "ridge": linear_scores(X[held], ridge_solver(X, Y, Z, folds)(train, silent)),
    }
    if keep_rows:
        progress(0.8, "Choosing the kernel's penalty on held-out training rows")
        penalty, members["kernel"] = _best_kernel_ridge(features, X[train], Z[train], X[held], Z[held])
        members["neighbours"] = NearNeighbours(features, X[train], Y[train]).predict(X[held]) @ guide.encoder_
    shares = _best_shares(members, Z[held], usual)
    blend = sum(shares[name] * members[name] for name in shares)
    return Validated(penalty, shares, HeldOutScores(held, guide.inverse_transform(np.asarray(blend))))


def _best_kernel_ridge(
    features: LearnedFeatures, X: Any, Z: NDArray, X_held: Any, Z_held: NDArray
) -> tuple[float, NDArray]:
    """The best penalty, and the predictions under it."""
    known = features.kernel_inputs(X)
    among = similarity(known, known)
    across = similarity(features.kernel_inputs(X_held), known)
    identity = np.eye(len(among), dtype=np.float32)
    predicted = {
        penalty: across @ linalg.cho_solve(linalg.cho_factor(among + penalty * identity), Z.astype(np.float32))
        for penalty in PENALTIES
    }
    best = min(PENALTIES, key=lambda penalty: ((predicted[penalty] - Z_held) ** 2).sum())
    return best, predicted[best]


def _best_shares(members: dict[str, NDArray], truth: NDArray, usual: dict[str, float]) -> dict[str, float]:
    """Least squares. The members agree closely, so few rows cannot tell them apart: pull toward the usual shares."""
    pull = np.sqrt(TRUST_IN_USUAL * ((members["networks"] - truth) ** 2).sum() / len(truth) + 1e-9)
    design = np.vstack([np.column_stack([members[name].ravel() for name in usual]), pull * np.eye(len(usual))])
    shares, _ = optimize.nnls(design, np.append(truth, pull * np.array(list(usual.values()))))
    return dict(zip(usual, shares.tolist(), strict=True))
