"""A rehearsal on three quarters of the training rows, which sets the kernel's penalty and each member's share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse

from hmlc_core.models.hierarchical.strong.features import LearnedFeatures
from hmlc_core.models.hierarchical.strong.kernel import similarity
from hmlc_core.models.hierarchical.strong.neighbours import NearNeighbours
from hmlc_core.models.hierarchical.strong.network import AUGMENTATIONS, Network
from hmlc_core.models.projection import LabelProjection
from hmlc_core.models.ridge import LeaveOneOutRidge

__all__ = ["validate_members"]

PENALTIES = (0.125, 0.25, 0.5, 1, 2, 4, 8, 16)
USUAL_SHARES = np.array([0.6, 0.4, 0, 0.3])  # networks, kernel, ridge, neighbours
TRUST_IN_USUAL = 3
FEWEST_ROWS, MOST_ROWS = 20, 4000
N_TREES = 64


def validate_members(X: Any, Y: sparse.csr_matrix, guide: LabelProjection, columns: NDArray) -> tuple[float, NDArray]:
    """Return the penalty and the members' shares that best predict ``guide``'s coordinates of the held-out quarter.

    Leave-one-out formulas would not do: the kernel's trees have seen every row's labels.
    """
    if X.shape[0] < FEWEST_ROWS:
        return 1, USUAL_SHARES
    rows = np.random.default_rng(0).permutation(X.shape[0])[:MOST_ROWS]
    held, train = np.split(rows, [len(rows) // 4])
    known, unknown, targets, truth = X[train], X[held], guide.transform(Y[train]), guide.transform(Y[held])
    learned = LearnedFeatures(known, targets, N_TREES)

    place = learned.kernel_inputs(known)
    among, across = similarity(place, place), similarity(learned.kernel_inputs(unknown), place)
    identity = np.eye(len(train), dtype=np.float32)
    kernel = {
        penalty: across @ linalg.cho_solve(linalg.cho_factor(among + penalty * identity), targets.astype(np.float32))
        for penalty in PENALTIES
    }
    penalty = min(PENALTIES, key=lambda penalty: ((kernel[penalty] - truth) ** 2).sum())

    network = Network(learned.inputs(known), Y[train][:, columns].toarray(), learned.noise, AUGMENTATIONS[0])
    members = [
        (network.predict(learned.inputs(unknown)) - guide.mean_[columns]) @ guide.encoder_[columns],
        kernel[penalty],
        LeaveOneOutRidge().fit(known, targets).predict(unknown),
        NearNeighbours(learned, known, Y[train]).predict(unknown) @ guide.encoder_,
    ]
    # The members agree closely, so few rows cannot tell them apart: pull toward the usual shares.
    pull = np.sqrt(TRUST_IN_USUAL * ((kernel[penalty] - truth) ** 2).sum() / len(held) + 1e-9)
    design = np.vstack([np.column_stack([member.ravel() for member in members]), pull * np.eye(len(members))])
    return penalty, optimize.nnls(design, np.append(truth, pull * USUAL_SHARES))[0]
