"""One ordered map over batches, on this machine's cores or on a Dask cluster."""

from askance.parallel.mapping import core_count, ordered_map

__all__ = ["core_count", "ordered_map"]
