"""From version 1 of the model file, which held the attributes of classes, to version 2. The checks come afterwards."""

from typing import Any

import numpy as np
from scipy import sparse

# Any other name only loses the underscore at its end.
RENAMED = {
    "L_": "learnt_L",
    "t_": "learnt_t",
    "hierarchy_": "kept_hierarchy",
    "table": "quantiles",
    "ridge": "weights",
}
NODES_PER_TREE = 2048


def migrate(content: dict[str, Any]) -> dict[str, Any]:
    """The content of a version 1 file as version 2 has it. Version 1 refused to save a model that held rows."""
    unlearnt = {"learnt_t": None, "always_answers": False, "path_ends": np.zeros(0, int)}
    return content | {"estimator": unlearnt | _migrated(content["estimator"]), "holds_rows": False}


def _migrated(value: Any) -> Any:
    if isinstance(value, list):
        return [_migrated(item) for item in value]
    if not (isinstance(value, dict) and "class" in value):
        return value
    attributes = value["attributes"].items()
    piece = {RENAMED.get(name, name.removesuffix("_")): _migrated(each) for name, each in attributes}
    parameters = {name: each for name, each in attributes if not name.endswith("_")}
    return piece | {"piece": value["class"], "parameters": parameters} | _changes(value["class"], piece)


def _changes(name: str, old: dict[str, Any]) -> dict[str, Any]:
    """The entries of a piece that are not just renamed."""
    match name:
        case "linear" | "strong on words":
            members = [[old["weights"]]] if name == "linear" else [[old["focused"]], old["network"]["layers"]]
            calibration = np.append(old["calibration"]["slopes"], old["calibration"]["intercept"])
            return {"piece": "margins", "members": members, "calibration": calibration}
        case "word network":
            # Its logits were divided by 5 on their way to the calibration.
            return {
                "layers": [np.vstack([old["vectors"], old["offsets"]]), np.vstack([old["weights"], old["biases"]]) / 5]
            }
        case "network":
            return {"layers": [np.vstack(layer) for layer in zip(old["weights"], old["biases"], strict=True)]}
        case "learned features":
            return {"weight": np.sqrt(old["importance"])}
        case "strong on measurements":
            shares = np.array([old["shares"]["networks"], old["shares"]["ridge"], 0])
            return {"piece": "blend", "network_labels": old["columns"], "neighbours": None, "shares": shares}
        case "h-svm":
            return {"weights": np.vstack([old["weights"].T, old["intercepts"].clip(-1000, 1000)]), "learnt_t": 0.5}
        case "splits":
            return {"left": old["left"].clip(0), "right": old["right"].clip(0)}
        case "clus" | "clus forest":
            nodes = [NODES_PER_TREE * number + np.arange(len(tree["left"])) for number, tree in enumerate(old["trees"])]
            return {"shares": old["shares"][np.concatenate(nodes)]}
        case "ppt" | "pt3":
            return {"learners": [_softmax(old["learner"], old)]}
        case "pt2":
            labelsets = sparse.identity(len(old["classes"]), bool, "csr")[old["occurring"]]
            return {"learners": [_softmax(old["learner"], old)], "labelsets": labelsets}
        case "pt1" | "rakel":
            columns, sets, learners = zip(*old["members"], strict=True)
            seen = sparse.identity(len(old["classes"]), bool, "csr")[np.concatenate(columns)]
            return {
                "learners": [_softmax(learner, old) for learner in learners],
                "labelsets": sparse.block_diag(sets, "csr") @ seen,
                "voters": seen.getnnz(axis=0),
            }
    return {}


def _softmax(learner: dict[str, Any], estimator: dict[str, Any]) -> dict[str, Any]:
    """A learner of one class had no model. The others centred their features, which the intercept now does."""
    scaler = estimator["scaler"]
    model = learner["model"]
    if model is None:
        return {"piece": "softmax", "weights": np.zeros((len(scaler["shift"]) + 1, 1))}
    model["weights"][-1] -= model["offset" if scaler["sparse"] else "mean"] @ model["weights"][:-1]
    return model
