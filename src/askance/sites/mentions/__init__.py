"""The sites that a post names, and what it says of each."""

from askance.sites.mentions.passages import MentionReader, Passage

__all__ = ["MentionReader", "Passage"]
