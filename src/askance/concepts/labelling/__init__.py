"""Asking a person about documents and topics."""

from askance.concepts.labelling.journal import Answer, Journal
from askance.concepts.labelling.legend import Legend, digest
from askance.concepts.labelling.session import Question, Session, learning_curve

__all__ = ["Answer", "Journal", "Legend", "Question", "Session", "digest", "learning_curve"]
