"""Searches against a profile of categories (Platt)."""
