"""Documents against an assignment's topics and areas, after Yilmazel and others."""

from askance.watch.documents.declared import Declared
from askance.watch.documents.model import AssignmentModel

__all__ = ["AssignmentModel", "Declared"]
