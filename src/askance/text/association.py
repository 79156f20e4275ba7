"""How much more often two things meet than chance would have it."""

import numpy as np
from numpy.typing import NDArray


def npmi(share: NDArray[np.float64], lift: NDArray[np.float64]) -> NDArray[np.float64]:
    """From the share of cases that hold each pair, and its ratio to the share expected by chance.

    A pair that never meets scores -1, and one that always does 1.
    """
    with np.errstate(all="ignore"):
        return np.select([share == 0, share == 1], [-1, 1], np.log(lift) / -np.log(share))


def pairwise_npmi(together: NDArray[np.float64]) -> NDArray[np.float64]:
    """From the share of documents that hold each pair, with each item's own on the diagonal."""
    alone = together.diagonal()
    with np.errstate(all="ignore"):
        return npmi(together, together / np.outer(alone, alone))
