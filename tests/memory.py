import tracemalloc


def peak_memory(work):
    """Bytes, in the lesser of two runs: now and then Python regrows a large table of its own."""
    peaks = []
    for _ in range(2):
        tracemalloc.start()
        try:
            work()
            peaks.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()
    return min(peaks)
