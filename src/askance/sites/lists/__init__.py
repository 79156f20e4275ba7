"""Blocklists, allowlists, ranks and address data, kept in a local index."""
