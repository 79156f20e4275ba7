"""Which posts are about my subject?"""

from askance.sift.base import BaseDetector
from askance.sift.choice import Subject, choose
from askance.sift.detector import Detector
from askance.sift.exploration import Plan, explore, load_exploration, save_exploration
from askance.sift.paper import PaperDetector
from askance.sift.storage import load_model, save_model
from askance.sift.training import train

__all__ = [
    "BaseDetector",
    "Detector",
    "PaperDetector",
    "Plan",
    "Subject",
    "choose",
    "explore",
    "load_exploration",
    "load_model",
    "save_exploration",
    "save_model",
    "train",
]
