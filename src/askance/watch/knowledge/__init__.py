"""Entities, topics, areas and events in a text, after Yilmazel and others."""

from askance.watch.knowledge.frames import Features, Frame
from askance.watch.knowledge.ontology import Entry
from askance.watch.knowledge.reader import FrameReader

__all__ = ["Entry", "Features", "Frame", "FrameReader"]
