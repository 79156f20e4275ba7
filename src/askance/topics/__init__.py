"""Topic models: LDA, Labeled LDA and Adaptive LDA, on one collapsed Gibbs sampler."""

from askance.text.rules import TextRules
from askance.topics.base import TopicModel
from askance.topics.guided import AdaptiveLDA, LabeledLDA
from askance.topics.lda import LDA
from askance.topics.quality import Topic
from askance.topics.selection import sweep
from askance.topics.storage import load_model, save_model

__all__ = [
    "LDA",
    "AdaptiveLDA",
    "LabeledLDA",
    "TextRules",
    "Topic",
    "TopicModel",
    "load_model",
    "save_model",
    "sweep",
]
