"""A model fitted to a user's own labelled sites. Using one needs NumPy alone."""

from askance.sites.scoring.custom.model import CustomModel

__all__ = ["CustomModel"]
