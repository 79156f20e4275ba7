"""The recipe for the encoder and the comment reader. Run it with `make reader`."""
