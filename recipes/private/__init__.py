"""Fits the model of private searches. docs/watch/private.md has its card."""
