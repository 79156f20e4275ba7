"""Decision trees as plain arrays, so that a model file needs no pickle.

All trees' nodes lie in one set of arrays, and a leaf's children are the leaf itself.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

TREE_ARRAYS = ("weights", "roots", "depth", "feature", "threshold", "left", "right")


def tree_arrays(estimators: Sequence[Any]) -> dict[str, NDArray[Any]]:
    """From scikit-learn's trees. A node's weight is its value, or its last class's share."""
    trees = [estimator.tree_ for estimator in estimators]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])

    def joined(attribute: str) -> NDArray[Any]:
        return np.concatenate([getattr(tree, attribute) for tree in trees])

    def children(side: str) -> NDArray[Any]:
        local = joined(f"children_{side}")
        return np.where(local < 0, np.arange(len(local)), local + np.repeat(roots, sizes))

    return {
        "weights": joined("value")[:, 0, -1],
        "roots": roots,
        "depth": np.asarray(max(tree.max_depth for tree in trees)),
        "feature": joined("feature").clip(0),
        "threshold": joined("threshold"),
        "left": children("left"),
        "right": children("right"),
    }


def sum_of_trees(
    arrays: Mapping[str, NDArray[Any]], rows: NDArray[np.float64]
) -> NDArray[np.float64]:
    """For each row, the summed weights of the leaves that it reaches."""
    nodes = np.tile(arrays["roots"], (len(rows), 1))
    rounded = rows.astype(np.float32)  # As the trees saw them.
    for _ in range(int(arrays["depth"])):
        values = np.take_along_axis(rounded, arrays["feature"][nodes], axis=1)
        nodes = np.where(
            values <= arrays["threshold"][nodes], arrays["left"][nodes], arrays["right"][nodes]
        )
    return np.asarray(arrays["weights"][nodes].sum(1))


def are_sound(arrays: Mapping[str, NDArray[Any]], features: int) -> bool:
    """Whether arrays read from a file lead only to nodes and features that there are."""
    nodes = len(arrays["weights"])
    limits = {"roots": nodes, "depth": nodes, "left": nodes, "right": nodes, "feature": features}
    return all(
        arrays[name].dtype.kind == "i" and 0 <= arrays[name].min() <= arrays[name].max() < limit
        for name, limit in limits.items()
    ) and all(arrays[name].shape == (nodes,) for name in ("left", "right", "feature", "threshold"))
