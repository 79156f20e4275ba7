"""Which posts are about my subject?"""

from askance.sift.base import BaseDetector
from askance.sift.detector import Detector
from askance.sift.paper import PaperDetector
from askance.sift.storage import load_model, save_model

__all__ = ["BaseDetector", "Detector", "PaperDetector", "load_model", "save_model"]
