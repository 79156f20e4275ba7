"""A detector against people: draw a blind sample, then read their labels and report."""
