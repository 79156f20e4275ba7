"""A self-contained page with Table 1, and Figure 2 as maps of similarity."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askance.files.pages import render_page
from askance.watch.documents.comparison import Result

_MOST_DRAWN = 100


def comparison_chart(results: Sequence[Result], on_topic: Sequence[bool], tested: str) -> str:
    maps = [_map(result, np.array(on_topic)) for result in results]
    return render_page(
        __package__,
        title="Words, entities, topics and areas",
        results=results,
        maps=maps,
        tested=tested,
        documents=len(on_topic),
    )


def _map(result: Result, on_topic: NDArray[np.bool_]) -> dict[str, Any]:
    """Evenly spaced documents, in order of cluster, and the cosine of each pair."""
    order = np.lexsort([~on_topic, result.labels])
    order = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_DRAWN)).round().astype(int)]
    cosines = (result.rows[order] @ result.rows[order].T).toarray()
    shades = np.round(np.sqrt(cosines), 1)  # Or the faint likeness of words would not show.
    paths = {
        shade: "".join(f"M{x} {y}h1v1h-1z" for y, x in np.argwhere(shades == shade))
        for shade in np.unique(shades[shades > 0]).tolist()
    }
    _, starts, sizes = np.unique(result.labels[order], return_index=True, return_counts=True)
    return {
        "size": len(order),
        "paths": paths,
        "boxes": list(zip(starts.tolist(), sizes.tolist(), strict=True)),
        "off": np.flatnonzero(~on_topic[order]).tolist(),
    }
