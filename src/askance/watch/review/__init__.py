"""What a reviewer reads and decides. Where an `actor` is None, it is the host."""
